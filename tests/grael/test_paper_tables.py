from tests.tree_samples import DEV, TEST, TRAIN


def test_tables_have_every_row_of_the_papers(cli, tmp_path):
    arguments = "--validation", DEV, "--test", TEST, "-o", tmp_path, "--sizes", "2,3", "--seeds", 2
    arguments += "--preset", "paper", "--agents", 2, "--rounds", 1, "--games", 5, "--json"
    found = cli("grael", "tables", TRAIN, *arguments).json["tables"]
    assert [[row[0] for row in rows[1:]] for rows in found.values()] == [
        ["Baseline", "GRAEL (2)", "GRAEL (3)"],
        ["Baseline", "Markovised baseline", "GRAEL-1", "GRAEL-2", "GRAEL-2+1"],
        [
            "Baseline (PMPG)",
            "GRAEL-3A",
            "GRAEL-3B",
            "Baseline (inducer)",
            "GRAEL-3AB-2",
            "Right-branching",
        ],
    ]
    assert "±" in (tmp_path / "tables.md").read_text()
    stamps = [path.stat().st_mtime_ns for path in (tmp_path / "runs").iterdir()]
    assert cli("grael", "tables", TRAIN, *arguments, "--resume").json["tables"] == found
    assert [path.stat().st_mtime_ns for path in (tmp_path / "runs").iterdir()] == stamps


def test_saved_runs_are_checked_and_kept_by_version(cli, tmp_path, monkeypatch):
    arguments = "--validation", DEV, "--test", TEST, "-o", tmp_path, "--only", 1, "--sizes", 2
    arguments += "--model", "pcfg", "--rounds", 0, "--resume"
    assert cli("grael", "tables", TRAIN, *arguments).code == 0
    (saved,) = (tmp_path / "runs").iterdir()
    for damage in ("{", "[1]", '{"Baseline": {"F1": null}}'):
        saved.write_text(damage)
        result = cli("grael", "tables", TRAIN, *arguments)
        assert result.code == 2 and f"{saved}: it is damaged" in result.err
    monkeypatch.setattr("gramarye.__version__", "another")
    assert cli("grael", "tables", TRAIN, *arguments).code == 0
