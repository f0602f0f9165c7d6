from in_process import run, write


def test_githubs_log_has_the_place_of_each_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.formspec", "size[5,5]" + "\nbox[1,1;1,1;gren]" * 12)
    lines = run("check", "a.formspec", "--format=github", "--strict", status=1).stdout.splitlines()
    logged = [line.split("::", 2)[2] for line in lines if "title=bad-color" in line]
    assert [each.split(": ")[0] for each in logged] == [f"a.formspec:{n}:13" for n in range(2, 14)]
    assert all("[bad-color]" in each for each in logged)
