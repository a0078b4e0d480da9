"""`wirelens copy` goes on only where it is the same copy: of this source, target and edits."""

import itertools
import signal

import pytest
from admin import Admin
from clients import EPOCH, events, framed, row, without_offsets
from service import wait_until


def test_a_copy_finds_its_place_without_its_progress(wirelens, pair, kafka, second_kafka, java):
    name, copy = pair(events(range(20), 2), 2)
    wirelens(*copy, "--apply", "--group", name)
    Admin(second_kafka).delete_group(name)
    java.produce(kafka, name, events([20, 21], 2))
    assert b"2 records copied" in wirelens(*copy, "--apply", "--group", name).stdout
    assert without_offsets(java.consume(second_kafka, name)) == without_offsets(
        java.consume(kafka, name)
    )


def test_a_new_source_with_a_marker_at_the_last_offset_is_refused(wirelens, pair, kafka, java):
    name, copy = pair(events(range(3)))
    wirelens(*copy, "--apply")
    Admin(kafka).make_anew(name)
    java.commit(java.begin(kafka, name, events([10, 11])))
    java.commit(java.begin(kafka, name, events([12, 13])))
    assert b"recreated" in wirelens(*copy, "--apply", code=1).stderr


def test_a_new_source_is_refused_after_tombstones_alone(wirelens, pair, kafka, java):
    name, copy = pair([row(None, b"ann")])
    wirelens(*copy, "--apply")
    Admin(kafka).make_anew(name)
    java.produce(kafka, name, events(range(3)))
    assert b"recreated" in wirelens(*copy, "--apply", code=1).stderr


def test_a_later_run_fails_for_what_was_dropped(wirelens, pair, kafka, tmp_path, java):
    name, copy = pair([row(framed(1)), row(framed(9)), row(framed(1))])
    copy += ["--id-map=ids.csv", "--apply"]
    wirelens(*copy, "--on-error=drop", code=1)
    (tmp_path / "ids.csv").write_text("1,7\n9,10\n")
    java.produce(kafka, name, [row(framed(9))])
    later = wirelens(*copy, code=1)
    assert b"1 record copied" in later.stdout and b"earlier runs dropped 1 record" in later.stderr
    assert wirelens(*copy, "--allow-loss=dropped").stderr == b""


def topic_id(cluster, topic):
    """As the broker has it on its disk."""
    path = cluster.data / f"{topic}-0" / "partition.metadata"
    wait_until(lambda: path.exists() and "topic_id" in path.read_text(), f"the ID of {topic}")
    return path.read_text().split()[-1]


def test_a_source_is_known_by_its_id_once_the_copied_records_are_gone(
    wirelens, pair, kafka, second_kafka, java
):
    name, copy = pair(events(range(3)))
    wirelens(*copy, "--apply")
    Admin(kafka).delete_before(name, 3)
    java.produce(kafka, name, events([3]))
    assert wirelens(*copy, "--apply").stderr == b""

    old = topic_id(kafka, name)
    Admin(kafka).make_anew(name)
    java.produce(kafka, name, events(range(10, 16)))
    Admin(kafka).delete_before(name, 4)
    for flags in [[], ["--allow-loss=continuity"]]:
        errors = wirelens(*copy, "--apply", *flags, code=1).stderr.decode()
        assert f"its ID was {old}, and is {topic_id(kafka, name)}" in errors
    assert without_offsets(java.consume(second_kafka, name)) == events(range(4))


def test_each_topic_of_a_glob_is_known_by_its_id(
    wirelens, kafka, second_kafka, new_topic, java, prefix
):
    names = [new_topic(kafka, name=f"{prefix}.{it}") for it in "abc"]
    for name in names:
        java.produce(kafka, name, events([0]))
    copy = ["copy", kafka.url(f"{prefix}.*"), second_kafka.url(""), "--create-topics", "--apply"]
    wirelens(*copy)
    Admin(kafka).make_anew(names[2])
    java.produce(kafka, names[2], events([0]))
    assert f"{names[2]} was deleted and recreated".encode() in wirelens(*copy, code=1).stderr


def test_a_backup_that_cannot_know_its_source_again_needs_consent(wirelens, kafka, new_topic, java):
    name = new_topic(kafka)
    backup = ["copy", kafka.url(name), "backup.jsonl", "--apply"]
    java.produce(kafka, name, events(range(3)))
    wirelens(*backup)
    Admin(kafka).delete_before(name, 3)
    wirelens(*backup)
    java.produce(kafka, name, events([3]))
    assert b"--allow-loss continuity" in wirelens(*backup, code=1).stderr
    assert b"1 record copied" in wirelens(*backup, "--allow-loss=continuity").stdout


def test_a_later_run_fails_for_what_was_kept_unconverted(wirelens, pair):
    _, copy = pair([row(framed(1)), row(framed(9))])
    copy += ["--id-map=ids.csv", "--apply"]
    wirelens(*copy, "--on-error=keep", code=1)
    assert b"earlier runs kept 1 record unconverted" in wirelens(*copy, code=1).stderr
    assert wirelens(*copy, "--allow-loss=unconverted").stderr == b""


def test_what_was_kept_unconverted_is_found_without_the_progress(wirelens, pair, group):
    _, copy = pair([row(framed(1)), row(framed(9)), row(framed(1))])
    copy += ["--id-map=ids.csv", "--apply"]
    wirelens(*copy, "--on-error=keep", "--group", group, code=1)
    assert b"earlier runs kept 1 record unconverted" in wirelens(*copy, code=1).stderr


def test_two_keys_are_not_made_one_in_a_compacted_topic(wirelens, pair, kafka, tmp_path, java):
    compacted = {"cleanup.policy": "compact"}
    name, copy = pair([row(b"live", framed(1))], source=compacted, target=compacted)
    (tmp_path / "ids.csv").write_text("1,7\n2,7\n")
    copy += ["--id-map=ids.csv", "--apply"]
    wirelens(*copy)
    java.produce(kafka, name, [row(None, framed(2))])
    assert b"the IDs 1 and 2, which the map makes one" in wirelens(*copy, code=1).stderr
    wirelens(*copy, "--allow-loss=keys")


def test_a_follower_does_not_make_two_keys_one(start, pair, kafka, second_kafka, tmp_path, java):
    compacted = {"cleanup.policy": "compact"}
    name, copy = pair([row(b"live", framed(1))], source=compacted, target=compacted)
    (tmp_path / "ids.csv").write_text("1,7\n2,7\n")
    follower = start(*copy, "--id-map=ids.csv", "--apply", "--follow")
    wait_until(lambda: java.consume(second_kafka, name), "the first record")
    java.produce(kafka, name, [row(None, framed(2))])
    assert b"which the map makes one" in follower.communicate(timeout=120)[1]
    assert (follower.returncode, len(java.consume(second_kafka, name))) == (2, 1)


def test_a_follower_stops_at_a_new_topic(start, kafka, second_kafka, new_topic, java, prefix):
    old = new_topic(kafka, name=f"{prefix}.old")
    java.produce(kafka, old, events([0]))
    sides = [kafka.url(f"{prefix}.*"), second_kafka.url("")]
    follower = start("copy", *sides, "--create-topics", "--apply", "--follow")
    assert follower.stdout.readline(), follower.stderr.read()
    new = new_topic(kafka, name=f"{prefix}.new")
    errors = follower.communicate(timeout=120)[1]
    assert follower.returncode == 2 and f"a new topic, {new}".encode() in errors


def test_a_map_may_grow_but_not_change(wirelens, pair, kafka, second_kafka, tmp_path, java):
    """The last record has no ID, and so shows nothing of the map."""
    name, copy = pair([row(framed(2)), row(b"text")])

    def run(pairs, code):
        (tmp_path / "ids.csv").write_text(pairs)
        return wirelens(*copy, "--id-map=ids.csv", "--apply", code=code).stderr

    run("2,8\n3,9\n", code=0)
    java.produce(kafka, name, [row(framed(1)), row(framed(2))])
    assert b"another new ID" in run("1,7\n2,18\n", code=1)
    run("1,7\n2,8\n3,19\n", code=0)
    copied = [row(framed(8)), row(b"text"), row(framed(7)), row(framed(8))]
    assert without_offsets(java.consume(second_kafka, name)) == copied


@pytest.mark.parametrize("flag", ["--id-map=ids.csv", "--drop-header=trace"])
def test_another_edit_needs_consent(wirelens, pair, flag):
    _, copy = pair([row(framed(1)), row(b"text")])
    wirelens(*copy, "--apply")
    assert b"began with another" in wirelens(*copy, flag, "--apply", code=1).stderr
    wirelens(*copy, flag, "--apply", "--allow-loss=continuity")


def test_append_doubles_nothing_once_the_progress_is_gone(
    wirelens, pair, kafka, second_kafka, java, group
):
    name, copy = pair(events(range(4)))
    copy += ["--append", "--group", group, "--apply"]
    for stranger, new in [(50, 4), (51, 5)]:
        java.produce(second_kafka, name, events([stranger]))
        wirelens(*copy)
        java.produce(kafka, name, events([new]))
    Admin(second_kafka).delete_group(group)
    Admin(kafka).delete_before(name, 2)
    assert b"no progress is stored" in wirelens(*copy, code=1).stderr
    assert b"1 record copied" in wirelens(*copy, "--allow-loss=continuity").stdout
    assert without_offsets(java.consume(second_kafka, name)) == events([50, 0, 1, 2, 3, 51, 4, 5])


@pytest.mark.parametrize("flags", [[], ["--repartition"]])
def test_append_refuses_an_overlap_that_it_cannot_resume_behind(
    wirelens, pair, second_kafka, java, flags
):
    name, copy = pair(events(range(4)))
    java.produce(second_kafka, name, events([1, 2]))
    copy += ["--append", "--apply", *flags]
    assert b"2 records of %s would be on the target twice" % name.encode() in (
        wirelens(*copy, code=1).stderr
    )
    wirelens(*copy, "--allow-loss=duplicates")
    assert without_offsets(java.consume(second_kafka, name)) == events([1, 2, 0, 1, 2, 3])


def test_a_stamped_record_is_not_taken_for_a_later_one_like_it(
    wirelens, pair, kafka, second_kafka, java
):
    name, copy = pair([row(b"ping")] * 2, target={"message.timestamp.type": "LogAppendTime"})
    java.produce(second_kafka, name, [row(b"ping")])
    Admin(kafka).delete_before(name, 1)
    refused = wirelens(*copy, "--allow-loss=timestamps", "--apply", code=1)
    assert b"records from elsewhere" in refused.stderr


def test_a_tombstone_that_was_cleaned_between_two_runs_is_missed_aloud(wirelens, pair, kafka, java):
    eager = {"min.cleanable.dirty.ratio": "0", "segment.ms": "100", "delete.retention.ms": "0"}
    config = eager | {"cleanup.policy": "compact"}
    name, copy = pair([row(b"1", b"gone"), row(b"1", b"kept")], source=config)
    wirelens(*copy, "--apply")
    java.produce(kafka, name, [row(None, b"gone")])
    times = itertools.count(EPOCH, 1000)

    def is_cleaned():
        java.produce(kafka, name, [row(b"1", b"roll", timestamp=next(times))])
        return all(it["key"] != row(None, b"gone")["key"] for it in java.consume(kafka, name))

    wait_until(is_cleaned, "the tombstone to go")
    assert b"is not on the source" in wirelens(*copy, "--apply", code=1).stdout


@pytest.mark.parametrize("side", ["source", "target"])
def test_a_follower_stops_at_a_recreated_topic(start, pair, kafka, second_kafka, java, side):
    name, copy = pair(events(range(5)))
    follower = start(*copy, "--apply", "--follow")
    wait_until(lambda: len(java.consume(second_kafka, name)) == 5, "the first records")
    follower.send_signal(signal.SIGSTOP)
    Admin(kafka if side == "source" else second_kafka).make_anew(name)
    java.produce(kafka, name, events(range(10, 18)))
    follower.send_signal(signal.SIGCONT)
    assert follower.wait(timeout=180) == 2
    left = events(range(5)) if side == "source" else []
    assert without_offsets(java.consume(second_kafka, name)) == left
