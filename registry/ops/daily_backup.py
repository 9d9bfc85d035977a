"""The service runs this in a process of its own, at the lowest priority."""

import os

from collectors.settings import data_folder
from collectors.terminal import one_line_errors
from registry.config import Config
from registry.model.time import now
from registry.store.dialects import dialect_of
from registry.store.upkeep.backups import DAILY, backups_folder, write_backup

if __name__ == "__main__":
    os.nice(19)
    with one_line_errors():
        folder = data_folder()
        target = backups_folder(folder) / f"{DAILY}{now().astimezone().date()}.zip"
        write_backup(dialect_of(folder, Config.load().database_url), folder, target)
