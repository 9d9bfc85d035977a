"""What lets a process keep up with others' writes without reading everything again."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "revisits",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_revisits"),
        sqlite_autoincrement=True,
    )
    op.add_column("writes", sa.Column("naming", sa.BigInteger(), nullable=False, server_default="0"))
