"""Labels and tables where there is little room."""

from capreview.gui.widgets.parts import ShortLabel
from capreview.gui.widgets.tables import TableView


def test_a_label_shows_its_brief_form_only_where_its_text_does_not_fit(app, qtbot):
    def painted(width, text, brief=""):
        qtbot.addWidget(made := ShortLabel())
        made.brief = brief
        made.setText(text)
        made.resize(width, 30)
        return made.grab().toImage()

    whole, brief = "0:03.000 / 0:10.000     frame 75 of a great many", "frame 75"
    assert painted(150, whole, brief) == painted(150, brief) != painted(150, whole)
    assert painted(900, whole, brief) == painted(900, whole)


def test_a_table_does_not_cut_a_long_figure_short(app, qtbot):
    qtbot.addWidget(table := TableView("Models"))
    figure = "190 of 196, and 6 failures (38 passes carried over)"
    table.show_rows(("Model", "Reviewed"), [("m", figure)])
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance(figure)
