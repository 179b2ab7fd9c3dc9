from transpile.emit import pieces


def test_the_cache_gives_the_same_pieces_and_a_damaged_one_is_replaced(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(pieces, "cache_file", lambda name: tmp_path / name)
    load = pieces.load.__wrapped__

    def outline():
        module = load("transpile.runtime.console")
        everything = [p for top in module.pieces for p in (top, *top.methods)]
        return [(p.names, p.lines, p.mentions, p.is_compound) for p in everything]

    fresh = outline()
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    assert outline() == fresh
    file.write_bytes(whole[:100])
    assert outline() == fresh
    assert file.read_bytes() == whole
