import socket
from urllib.parse import quote

import pytest
from sqlalchemy import func, select

from corefkb import KnowledgeBase
from extractors.base.errors import InputError, UnavailableError
from kb.schema.lexical import facts
from kb.store import open_store
from kb.write.publish import build_lock, publish
from kb.write.versions import rollback
from tests.fixtures.postgres import PASSWORD
from tests.fixtures.staged import ANIMALS

pytestmark = pytest.mark.slow


def count_facts(store):
    with store.snapshot() as snapshot:
        return snapshot.connection.scalar(select(func.count()).select_from(facts))


@pytest.fixture
def sql(postgres_server, postgres_url):
    return lambda statement: postgres_server.execute(postgres_url, statement)


def test_other_applications_tables_are_never_touched(stage, postgres_url, sql):
    sql("CREATE TABLE facts AS SELECT 'theirs'; CREATE SCHEMA corefkb")
    sql("CREATE TABLE corefkb.previous_orders AS SELECT 'theirs'")
    for _ in range(3):
        publish(stage(), postgres_url)
    rollback(postgres_url)
    with pytest.raises(InputError, match=r"public\.facts .* belongs to something else"):
        publish(stage(), f"{postgres_url}?schema=public")
    assert sql("TABLE public.facts") == sql("TABLE corefkb.previous_orders") == [("theirs",)]
    assert sql("SELECT count(*) FROM corefkb.facts") == [(len(ANIMALS),)]


def test_one_database_holds_several_knowledge_bases(stage, postgres_url):
    odd = f"{postgres_url}?schema=My%20%22News%22%2C%20x"
    with build_lock(postgres_url) as publisher:
        publish(stage(ANIMALS[:1]), odd)
        publish(stage(), publisher)
    with open_store(odd) as news, open_store(postgres_url) as default:
        assert (count_facts(news), count_facts(default)) == (1, len(ANIMALS))


def test_a_read_only_role_keeps_its_access(stage, postgres_server, postgres_url, sql):
    role, url = postgres_server.new_role(postgres_url)
    publish(stage(), postgres_url)
    with pytest.raises(InputError, match="needs USAGE"):
        open_store(url)
    sql(f"GRANT USAGE ON SCHEMA corefkb TO {role}")
    sql(f"GRANT SELECT ON ALL TABLES IN SCHEMA corefkb TO {role}")
    sql(f"ALTER ROLE {role} SET default_transaction_read_only = on")
    with open_store(url) as store:
        publish(stage(ANIMALS[:1]), postgres_url)
        assert count_facts(store) == 1
        rollback(postgres_url)
        assert count_facts(store) == len(ANIMALS)
    with pytest.raises(InputError), build_lock(url):
        pytest.fail("a reader must be refused before it starts to mine")


def test_a_builder_needs_only_its_own_schema(stage, postgres_server, postgres_url, sql):
    role, url = postgres_server.new_role(postgres_url)
    sql(f"CREATE SCHEMA corefkb AUTHORIZATION {role}")
    first = publish(stage(), url)
    publish(stage(), url)
    assert rollback(url)[0] == first


def test_a_view_that_would_go_stale_stops_the_build(stage, postgres_url, sql):
    publish(stage(), postgres_url)
    sql("CREATE VIEW report AS SELECT * FROM corefkb.facts")
    with pytest.raises(InputError, match="view report"):
        publish(stage(), postgres_url)


def test_a_reader_that_never_lets_go_is_reported(stage, postgres_url, monkeypatch):
    monkeypatch.setattr("kb.write.postgres_publisher.READERS_PATIENCE", 0.2)
    first = publish(stage(), postgres_url)
    with open_store(postgres_url) as store:
        with store.snapshot(), pytest.raises(UnavailableError, match="kept its transaction open"):
            publish(stage(), postgres_url)
        assert store.manifest() == first


def test_the_server_crashing_during_the_load(stage, postgres_server, postgres_url):
    first, staging = publish(stage(), postgres_url), stage(ANIMALS[:1])

    def crash(table, rows):
        if table == "evidence":
            postgres_server.stop("immediate")

    with open_store(postgres_url) as store:
        with pytest.raises(UnavailableError):
            publish(staging, postgres_url, progress=crash)
        with pytest.raises(UnavailableError) as failure:
            count_facts(store)
        assert PASSWORD not in str(failure.value)
        postgres_server.start()
        assert (store.manifest(), count_facts(store)) == (first, len(ANIMALS))
        assert publish(staging, postgres_url) == store.manifest()
        assert count_facts(store) == 1


def test_a_restart_during_mining_or_a_snapshot(stage, postgres_server, postgres_url):
    publish(stage(), postgres_url)
    with open_store(postgres_url) as store, build_lock(postgres_url) as publisher:
        with pytest.raises(UnavailableError), store.snapshot() as snapshot:
            postgres_server.stop()
            snapshot.connection.execute(select(facts))
        postgres_server.start()
        assert publish(stage(), publisher) == store.manifest()


def test_a_wrong_login_is_bad_input_and_its_password_is_not_shown(postgres_url):
    for url in (postgres_url.replace(PASSWORD, "hunter2"), f"{postgres_url}_mistyped"):
        with pytest.raises(InputError, match="refused the login") as failure:
            open_store(url)
        assert "hunter2" not in str(failure.value)
        assert PASSWORD not in str(failure.value)


def test_a_url_may_list_several_hosts(postgres_server, postgres_url, build_kb):
    build_kb("They keep animals such as cows.", kb=postgres_url)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and it does not listen
        hosts = f"@127.0.0.1:{closed.getsockname()[1]},127.0.0.1:"
        with KnowledgeBase(postgres_url.replace("@127.0.0.1:", hosts)) as kb:
            assert kb.hypernyms("cow")[0].other == "animal"


def test_a_url_may_name_a_sockets_folder(tmp_path):
    url = f"postgresql://reader@{quote(str(tmp_path), safe='')}/knowledge"
    with pytest.raises(UnavailableError, match=f"{tmp_path}/.s.PGSQL"):
        KnowledgeBase(url)
