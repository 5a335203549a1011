from pathlib import Path

import pytest

import skeptree.packs
from skeptree.errors import InputError
from skeptree.packs import LENSES, load_field, load_venue, shipped_fields, shipped_venues

SHIPPED = Path(skeptree.packs.__file__).parent
FIELD = (SHIPPED / "fields/general.toml").read_text().replace('"general"', '"naïve “ecology”"')
VENUE = (SHIPPED / "venues/iclr.toml").read_text()


def test_shipped_fields_load_by_every_name_and_stay_short_enough_for_a_small_model():
    assert len(shipped_fields()) == 7
    for field in shipped_fields():
        assert all(load_field(name) == field for name in [field.name.upper(), *field.aliases])
        assert tuple(field.skeptics) == LENSES
        assert all(len(skeptic.brief.split()) <= 80 for skeptic in field.skeptics.values())


def test_each_shipped_venue_has_an_overall_scale_with_a_bar():
    bars = {v.name: s.accept_from for v in shipped_venues() for s in v.scales if s.role == "overall"}
    assert bars == {"arr": 3, "iclr": 6, "icml": 4, "journal": 3, "neurips": 4}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_users_file_reads_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "own.toml"
    path.write_text(FIELD, encoding, newline="\r\n")
    field = load_field(str(path))
    assert (field.name, field.skeptics) == ("naïve “ecology”", load_field("general").skeptics)


def test_a_field_finds_its_own_form_beside_it(tmp_path):
    (tmp_path / "form.toml").write_text(VENUE)
    (tmp_path / "own.toml").write_text(FIELD.replace('"journal"', '"form.toml"'))
    assert load_venue(load_field(tmp_path / "own.toml").venue).name == "iclr"


def test_a_file_in_the_working_folder_cannot_replace_a_shipped_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("general").write_text(FIELD)
    assert load_field("general").name == "general"


@pytest.mark.parametrize(
    ("load", "text", "message"),
    [
        (load_field, "name = ", "not valid TOML"),
        (load_field, "", "name is missing"),
        (load_field, FIELD.replace("norms", "nroms"), "nroms is not a known key"),
        (load_field, FIELD.split("[skeptics.fairness]")[0], r"add \[skeptics.fairness\]"),
        (load_field, FIELD.replace("skeptics.scope", "skeptics.reach"), "skeptics.reach: .*'scope'"),
        (load_field, FIELD.replace('"journal"', '"nowhere"'), "no venue named 'nowhere'"),
        (load_venue, VENUE.replace("value = 10", "value = 7"), "scales.4: the points of 'Rating' must rise"),
        (load_venue, VENUE.replace("accept_from = 6", "accept_from = 5"), "accept_from must be one of"),
        (load_venue, VENUE.replace('["weaknesses"]', '["summary"]'), 'must hold "weaknesses"'),
        (load_venue, VENUE.replace('"confidence"', '"overall"'), "only one scale"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, load, text, message):
    path = tmp_path / "own.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"own\.toml.*{message}"):
        load(path)


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(InputError, match="Choose from biomedicine, economics"):
        load_field("alchemy")
    with pytest.raises(InputError, match="does not exist"):
        load_venue("absent.toml")


def test_the_manuals_examples_load(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/packs.md").read_text()
    field, venue = (block.partition("```")[0] for block in manual.split("```toml")[1:])
    (tmp_path / "field.toml").write_text(field)
    (tmp_path / "venue.toml").write_text(venue)
    assert load_field(tmp_path / "field.toml").name == "ecology"
    assert load_venue(tmp_path / "venue.toml").scales[0].accept_from == 2
