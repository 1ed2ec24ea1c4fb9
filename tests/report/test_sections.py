"""The one table of sections is all that the report's forms need to know."""

import pkgutil
from dataclasses import fields
from importlib import import_module

from capreview.report import sections
from capreview.report.value import Report


def test_every_module_of_sections_is_listed_once():
    names = [module.name for module in pkgutil.iter_modules(sections.__path__)]
    for name in names:
        assert import_module(f"{sections.__name__}.{name}").SECTION in sections.SECTIONS, name
    assert len(sections.SECTIONS) == len(names)


def test_no_figure_takes_a_json_key_that_is_in_use():
    keys = [figure.key for section in sections.SECTIONS for figure in section.figures]
    keys += [field.name for field in fields(Report)]
    keys += ["unavailable", "findings", "notes", "limits"]
    assert len(keys) == len(set(keys))
