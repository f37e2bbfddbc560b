"""Labels a link between two categories from their names alone."""

from extractors.english.taxonomy_words import UNITS_OF_TIME
from extractors.miners.categories import CategoryKind, CategoryName
from kb.schema.isa_rules import Rule


def label(child: CategoryName, parent: CategoryName) -> Rule:
    same_head = not set(child.heads).isdisjoint(parent.heads)
    if parent.kind is CategoryKind.CLASS:
        return Rule.SAME_HEAD if same_head else _in_other_class(child, parent)
    if parent.kind is CategoryKind.TIME or child.kind is CategoryKind.TIME:
        return Rule.TIME
    if parent.kind is CategoryKind.TAXON:
        is_taxon = (
            child.kind in (CategoryKind.TAXON, CategoryKind.NAME, CategoryKind.CLASS)
            and not child.has_complement
        )
        return Rule.TAXON if is_taxon else Rule.TOPIC_PARENT
    if same_head and _narrows_topic(child, parent):
        return Rule.SAME_TOPIC
    if parent.is_container and child.is_container and child.kind is not CategoryKind.CLASS:
        return Rule.BY_CONTAINER
    return Rule.TOPIC_PARENT if parent.kind is CategoryKind.TOPIC else Rule.NAMED_PARENT


def _in_other_class(child: CategoryName, parent: CategoryName) -> Rule:
    if child.kind is CategoryKind.TIME:
        is_period = not UNITS_OF_TIME.isdisjoint(parent.heads) or child.heads == ("season",)
        return Rule.NAMED_INSTANCE if is_period else Rule.TIME
    if child.kind in (CategoryKind.NAME, CategoryKind.PLURAL_NAME, CategoryKind.TAXON):
        return Rule.NAMED_INSTANCE
    # Ponzetto and Strube's test: the parent's head only modifies the child's.
    if not child.others.isdisjoint(parent.heads) and not (child.sex and child.sex == parent.sex):
        return Rule.HEAD_AS_MODIFIER
    if child.kind is CategoryKind.CLASS:
        return Rule.PLURAL_HEADS
    if child.is_container and parent.is_container:
        return Rule.BY_CONTAINER
    return Rule.TOPIC_IN_CLASS if child.has_complement else Rule.NAMED_INSTANCE


def _narrows_topic(child: CategoryName, parent: CategoryName) -> bool:
    """Transport in Goa is transport in India, but Salem, Oregon is no Marion County, Oregon."""
    if parent.kind is CategoryKind.TOPIC:
        return True
    return (parent.has_complement or child.has_complement) and child.kind is parent.kind
