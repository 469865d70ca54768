def test_status_needs_the_daemon(machine):
    result = machine.cli("status")

    assert (result.returncode, result.stdout, "cortexd serve" in result.stderr) == (3, "", True)
