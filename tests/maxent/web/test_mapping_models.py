import maxent
from visitor import Visitor, rows

PAIRS = "hund,hunt\nhundə,hundə\ntag,tak\ntagə,tagə\nlob,lop\nlobən,lobən\nbunt,bunt\nbal,bal\n"


def test_a_mapping_model_is_offered_for_scoring_pairs(tmp_path, write):
    model = maxent.fit_mappings(write(PAIRS, "pairs.csv")).grammar
    model.save(tmp_path / "devoicing.fsa")
    visitor = Visitor(tmp_path / "workspace")
    upload = (tmp_path / "devoicing.fsa").read_bytes(), "devoicing.fsa"
    job = visitor.send("score", words="bad > bat", model=upload)
    assert "bat" in str(rows(job)[0])
    assert "devoicing" in visitor.client.get("/score").text
    assert "devoicing.fsa" not in visitor.client.get("/match").text
