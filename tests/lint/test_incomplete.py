"""A check that could not read something does not pass for a clean one."""

from click.testing import CliRunner

from formspec_anim.cli.check import command


def check_beside_a_missing_file(folder, text):
    (folder / "a.formspec").write_text(text)
    return CliRunner().invoke(command, [str(folder / "a.formspec"), str(folder / "gone.formspec")])


def test_it_does_not_say_that_there_are_no_faults(tmp_path):
    done = check_beside_a_missing_file(tmp_path, "formspec_version[6]size[4,2]")
    assert (done.exit_code, done.stdout) == (2, "Could not check everything.\n")


def test_it_still_counts_the_faults_that_it_found(tmp_path):
    done = check_beside_a_missing_file(tmp_path, "formspec_version[6]size[4,2]label[1,1]")
    assert done.stdout.endswith("Found 1 error in 1 file. Could not check everything.\n")
