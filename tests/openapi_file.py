"""Writes openapi.yaml from the routes: `make openapi`."""

import yaml
from litestar import Litestar

from registry.api import create_router
from registry.api.openapi import openapi_document
from tests.service import ROOT

FILE = ROOT / "openapi.yaml"

if __name__ == "__main__":
    document = openapi_document(Litestar([create_router()], openapi_config=None).routes)
    text = yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=120)
    FILE.write_text(f'# Generated from the routes by "make openapi".\n{text}', "utf-8")
