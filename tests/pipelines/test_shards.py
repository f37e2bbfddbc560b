"""Where the boundaries of bundles and shards fall."""

import pytest

from extractors.base.errors import InputError, JobError
from pipelines.config.loading import configure
from pipelines.mining.bundles import Member, Stamps, find_sources, group_members, make_bundles
from pipelines.mining.shards import Mining, Split, mining_version, split_bundle
from pipelines.readers import Input
from tests.pipelines.build_support import SHARD_WORDS


def member(path, size=100, content=None):
    return Member(Input((path,), size, 0), ("",), (content or path,))


def groups_of(members, limit=10_000):
    return {frozenset(m.contents for m in group) for group in group_members(members, limit)}


def test_adding_a_file_disturbs_only_its_own_group():
    members = [member(f"/corpus/{number}.txt") for number in range(2_000)]
    before = groups_of(members)
    assert 20 <= len(before) <= 40
    for number in range(10):
        assert len(before - groups_of([*members, member(f"/corpus/new{number}.txt")])) == 1


def test_groups_ignore_order_and_folders():
    here = [member(f"/here/{n}.txt", content=str(n)) for n in range(500)]
    there = [member(f"/there/{n % 7}/{n}.txt", content=str(n)) for n in reversed(range(500))]
    assert groups_of(here) == groups_of(there)


def test_namesakes_are_parted_and_a_large_file_stands_alone():
    members = [member(f"/{n}/wiki_00") for n in range(1_000)] + [member("/large", 5_000)]
    groups = groups_of(members)
    assert max(map(len, groups)) <= 100
    assert frozenset({("/large",)}) in groups


def task_for(project, version=None):
    config = configure(project.config)
    sources, _ = find_sources(config, print)
    [bundle] = make_bundles(sources, config, Stamps(config))
    mining = Mining(config.work_folder, (), False, version or mining_version())
    return Split.of(bundle, mining, SHARD_WORDS)


def shards_of(project, rows):
    project.add("large.jsonl", rows)
    task = task_for(project)
    split_bundle(task)
    return task.shards(task.entry.notes())


ROWS = [
    {"id": n, "text": f"Paragraph {n}. " + "More words follow here. " * 9} for n in range(3_000)
]


def test_an_edit_in_a_large_file_keeps_most_of_its_shards(project):
    before = shards_of(project, ROWS)
    assert all(2 / 3 <= shard.weight / (SHARD_WORDS * 6) < 1.36 for shard in before[:-1])
    after = shards_of(project, ROWS[:200] + ROWS[230:])
    kept = {shard.mined for shard in before} & {shard.mined for shard in after}
    assert len(before) > len(kept) > 0.8 * len(before)


def test_a_file_that_changes_under_the_build_is_not_cached_under_its_old_key(project):
    project.add("a.jsonl", ROWS[:5])
    task = task_for(project)
    project.add("a.jsonl", ROWS[:6])
    with pytest.raises(InputError, match="changed while"):
        split_bundle(task)
    assert task.entry.notes() is None


def test_a_worker_with_other_code_refuses(project):
    project.add("a.jsonl", ROWS[:5])
    with pytest.raises(JobError, match="different corefkb"):
        split_bundle(task_for(project, version="another"))
