"""Faults in the entries of `constraints`."""

import pytest

import emberplan


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{closed: [[0, 9]], from: 1, to: 2}", "off the map"),
        ("{first: [0, 1], then: [0, 2]}", "nobody"),
        ("{first: [0, 2], then: [0, 2]}", "both"),
        ("{closed: [[0, 1]], from: 3, to: 2}", "after"),
        ("{seats: 0}", "at least 1"),
        ("{seats: 1, at_most: 1}", "does not go with"),
        ("{at_most: 1, in: []}", "at least one cell"),
        ("{at_most: 1}", "missing"),
        ("{seat: 1}", "seats"),
    ],
)
def test_a_bad_entry_is_placed(tmp_path, entry, cause):
    (tmp_path / "bad.yaml").write_text(f"kind: rescue\nmap: [T.P]\nconstraints:\n- seats: 1\n- {entry}\n")
    with pytest.raises(emberplan.ScenarioError, match=f"line 5.*{cause}"):
        emberplan.load(tmp_path / "bad.yaml")
