import pytest

from skeptree import InputError
from skeptree.llm.providers import PROVIDERS
from skeptree.settings import HOSTED, Settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setattr("skeptree.settings.config_file", lambda: tmp_path / "user.toml")
    return tmp_path / "user.toml"


def test_a_key_and_the_working_folder_select_nothing(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    (tmp_path / ".env").write_text("SKEPTREE_MODEL=openai:x")
    (tmp_path / "config.toml").write_text('model = "openai:x"')
    assert Settings.load().embedded


def test_arguments_beat_variables_which_beat_the_file(config, monkeypatch):
    config.write_text('model = "openai:a"\nvenue = "arr"\nprice = [1, 2]', encoding="utf-8-sig")
    assert Settings.load().model == "openai:a"
    monkeypatch.setenv("SKEPTREE_MODEL", "openai:b")
    assert Settings.load().model == "openai:b"
    chosen = Settings.load(model="openai:c")
    assert (chosen.model, chosen.venue, chosen.price) == ("openai:c", "arr", (1, 2))


def test_asking_for_the_embedded_model_overrides_stored_servers(config):
    config.write_text('model = "big"\nbase_url = "https://example.org/v1"\njudge_model = "openai:x"')
    chosen = Settings.load(model="local")
    assert chosen.embedded
    assert chosen.judge_model is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"price": "2"}, "IN,OUT"),
        ({"budget": float("nan")}, "budget"),
        ({"effort": "huge"}, "quick"),
        ({"base_url": "http://localhost/v1"}, "needs --model"),
        ({"modle": "x"}, "modle"),
    ],
)
def test_bad_settings_name_themselves(config, options, message):
    with pytest.raises(InputError, match=message):
        Settings.load(**options)


def test_a_key_is_never_dumped(config):
    assert "secret" not in Settings.load(api_key="secret").model_dump_json()


def test_a_stored_server_and_its_key_serve_only_each_other(config, monkeypatch):
    config.write_text('model = "big"\nbase_url = "https://example.org/v1"\napi_key = "secret"')
    assert Settings.load(model="qwen3:8b").api_key.get_secret_value() == "secret"
    assert Settings.load(base_url="https://example.net/v1").api_key is None
    assert Settings.load(model="anthropic:x").base_url is None
    monkeypatch.setenv("SKEPTREE_MODEL", "local")
    assert Settings.load().embedded
    monkeypatch.setenv("SKEPTREE_API_KEY", "other")
    assert Settings.load(model="m", base_url="https://example.net/v1").api_key.get_secret_value() == "other"


def test_the_hosted_prefixes_are_the_providers():
    assert set(HOSTED) == set(PROVIDERS)
