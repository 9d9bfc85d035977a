"""Work on the database as a whole: migrating, backing up, restoring and inspecting."""
