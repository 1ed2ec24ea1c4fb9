"""The templates from which reports and plots are drawn."""

import jinja2

from capreview.core.disk.folders import shipped


def report_templates() -> jinja2.Environment:
    """The Jinja templates in resources/report. Whatever is put into them is escaped."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("resources/report")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
