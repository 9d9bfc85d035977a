"""Where slow work runs, so that it keeps no request waiting."""
