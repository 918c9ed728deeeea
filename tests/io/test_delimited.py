"""Text files as people and spreadsheets save them."""

import gzip

import pytest

from truthlink import io
from truthlink.errors import InputError

HEADER = ["id", "name", "city"]
ROWS = [("007", "Müller, José", "Besançon"), ("8", "Françoise Lefèvre", None), ("9", "Peña", "São Paulo")]
PLAIN = 'id,name,city\n007,"Müller, José",Besançon\n8,Françoise Lefèvre,\n9,Peña,São Paulo\n'


def parted(separator):
    return "".join(separator.join(cell or "" for cell in row) + "\n" for row in [HEADER, *ROWS])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "people.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return io.read(path, **options)

    return read


SAVED = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "windows-1252": PLAIN.encode("cp1252"),
    "utf-16": parted("\t").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last newline": PLAIN.rstrip(),
    "semicolons": parted(";"),
    "tabs": parted("\t"),
    "bars": parted("|"),
    "declared separator": "sep=;\n" + parted(";"),
    "title": "Customers\n" + PLAIN,
    "padded title": "Customers,,\n,,\n" + PLAIN,
    "remarks": "Report, final\n\nExported:,2024-05-01\n" + PLAIN,
    "title as wide as the table": "Customers, all regions, May 2024\n" + PLAIN,
    "title wider than the table": "Customers, by name, town, and number\n" + PLAIN,
    "comments": "# exported by the CRM, all rows, no filter\n# version 2\n" + PLAIN,
    "header in two rows": "Record,Person,Person\n" + PLAIN,
    "footer with no gap": PLAIN + "Exported by the CRM\n",
    "title with a quote": 'The 5" list\n' + PLAIN,
    "empty rows": "\n" + PLAIN.replace("\n8", "\n\n,,\n  \n8") + "\n,,\n",
    "footer": PLAIN + "\nExported by the CRM\n",
    "total": PLAIN + "Total,3,\n",
    "repeated header": PLAIN.replace("\n9", "\nid,name,city\n9"),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators below the header": PLAIN.replace("\n", ",\n").replace("city,", "city"),
    "space after commas": PLAIN.replace(",", ", ").replace(",  ", ", "),
    "all quoted": "".join(",".join(f'"{cell or ""}"' for cell in row) + "\n" for row in [HEADER, *ROWS]),
    "short row": PLAIN.replace("Lefèvre,", "Lefèvre"),
    "spaces in headers": PLAIN.replace("id,name,city", 'id ,"name\n",city\u00a0'),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_table(read, form):
    frame = read(SAVED[form]).frame
    assert (frame.columns, frame.rows()) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иванов Сергей", "Петрова Мария", "Кузнецов Андрей"]),
        ("cp1250", ["Łukasz Wałęsa", "Małgorzata Dąbrowska", "Paweł Wiśniewski"]),
        ("cp1256", ["محمد عبد الله", "فاطمة الزهراء", "أحمد حسن"]),
        ("gb18030", ["王小明", "李建国", "张秀英", "刘志强"]),
    ],
)
def test_other_windows_encodings(read, encoding, names):
    table = read(("id,name\n" + "".join(f"{at},{name}\n" for at, name in enumerate(names))).encode(encoding))
    assert table.frame["name"].to_list() == names
    assert table.notes[0].startswith("read as")
    assert names[0].split()[0] in table.notes[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_far_down_a_file(read, encoding):
    table = read(("id,name\n" + "1,Smith\n" * 50_000 + "2,José Müller\n").encode(encoding))
    assert table.frame["name"][-1] == "José Müller"


def test_a_line_that_is_not_in_the_encoding_is_named(read):
    with pytest.raises(InputError, match="line 3: the file was read as utf-8"):
        read("id,name\n1,José\n".encode() + "2,José\n".encode("cp1252"), encoding="utf-8")


def test_a_given_encoding_is_used(read):
    assert read("name\nŁ\n".encode("cp1250"), encoding="cp1250").frame.item() == "Ł"


@pytest.mark.parametrize(
    ("form", "note"),
    [("title", '"Customers"'), ("footer", "Exported by"), ("short row", "line 3 has fewer"), ("total", "line 5")],
)
def test_what_was_decided_is_said(read, form, note):
    assert note in " ".join(read(SAVED[form]).notes)
    assert read(PLAIN).notes == ()


def test_decimal_commas_do_not_pass_for_separators(read):
    assert read("a;b\n1,5;2,5\n3,5;4,5\n").frame.rows() == [("1,5", "2,5"), ("3,5", "4,5")]


def test_one_column_keeps_its_commas(read):
    names = ["Acme", "Bolt, Inc", "Crane", "Dyno", "Echo"]
    assert read("\n".join(["name", *names])).frame["name"].to_list() == names


def test_blank_repeated_and_odd_headers_get_distinct_names(read):
    assert read(",phone,phone,*,^a$\nw,x,y,z,q\n").frame.columns == ["column 1", "phone", "phone (2)", "(*)", "(^a$)"]


def test_a_file_without_a_header_loses_no_record(read):
    table = read("Ann,ann@example.org,1980-01-02\nBob,bob@example.org,1975-03-04\n")
    assert table.frame["column 1"].to_list() == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "content",
    [
        "who,age\n,unknown\nAnn,5\nBob,6\n",
        "who,age\nAnn,\n5,6\n7,8\n",
        "city,2019\nOslo,n/a\nRome,7\nBern,8\n",
        "who,town\n\nAnn,Oslo\nBob,Rome\nCy,Bern\n",
        "who,phone,phone\nAnn,,\nBob,,\nCy,5551234,5554321\n",
        "# age,town\n1,Oslo\n2,Rome\n3,Bern\n",
        "# name,town\nAnn,Oslo\nBob,Rome\nCy,Bern\n",
        "# of rooms,town\nmany,Oslo\n2,Rome\n3,Bern\n",
        "who,age\nAnn,5\nBob,6\nCy Young,\n",
    ],
)
def test_an_odd_record_is_no_header_units_or_footer(read, content):
    assert len(read(content)) == 3


def test_years_are_headers(read):
    assert read("city,2019,2020\nOslo,5,6\nRome,7,8\n").frame.columns == ["city", "2019", "2020"]


def test_quotes_inside_cells_stay(read):
    table = read('id,name\n1,5" disk\n2,"Bob" Smith\n3,"say ""hi"""\n')
    assert table.frame["name"].to_list() == ['5" disk', '"Bob" Smith', 'say "hi"']


def test_places_count_titles_empty_rows_and_breaks_in_cells(read):
    table = read('Title\nid,name\n1,"two\nlines"\n\n2,Bob\n')
    assert table.place(1).endswith("people.csv, line 6")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "has no rows"),
        ("id,name\n1,Ann\n2,Smith, Bob\n3,Cy\n", "line 3 has 3 cells, but the header has 2"),
        ("id,name\n2,Smith, Bob\n", "line 2 has 3 cells, but the header has 2"),
        ('id,name\n1,Ann\n2,"Bob\n3,Cy\n', "line 3: a quote opens a cell"),
        ('id,name\n1,"Ann\n2,Bob\n3,"Cy"\n', "line 2: a quote opens a cell"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        ("<html><table>\n<tr><td>Ann</td></tr>\n</table></html>", "not a table"),
        (gzip.compress(PLAIN.encode())[:-9], "cannot be read"),
    ],
    ids=lambda case: str(case)[:20],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        io.read(tmp_path / "none.csv")
    with pytest.raises(InputError, match="is a folder"):
        io.read(tmp_path)
