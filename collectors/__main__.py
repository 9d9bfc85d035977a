from collectors.command import collect

collect(prog_name="python -m collectors")
