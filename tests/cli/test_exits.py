import importlib
import sys
import time

import pytest

from gramarye import Unknown
from gramarye.cli import exits


def test_the_alarm_lets_an_import_finish_and_then_rings(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.2)\nwhole = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(exits, "_GRACE_SECONDS", 0.05)
    with pytest.raises(Unknown, match="the time limit"), exits.alarm(0):
        importlib.import_module("slow_library")
        time.sleep(60)
    assert sys.modules.pop("slow_library").whole
