"""Each lesson's takeaway, checked on the maps and numbers that the lesson itself shows."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from reseed.lessons import measures as m
from reseed.lessons import quiz, word_facts
from reseed.lessons.catalog import catalog
from reseed.lessons.demo import set_up
from reseed.lessons.examples import vocabulary
from reseed.lessons.lesson_map import film, make_map, own_study

study_of = cache(own_study)
map_of = cache(lambda recipe: make_map(recipe, study_of))
SEEDS = range(5)


def maps(name, **asked):
    return set_up(catalog().get(name), asked, map_of).maps


def verdicts(drawn):
    study = study_of(drawn.recipe.data)
    for run in study.settings.runs(drawn.run):
        study.finish(run)
    return study.clusters(drawn.run)


def trusted_groups(drawn):
    """How many true groups come out, nearly whole, as trusted clusters."""
    trusted = [set(cluster.members) for cluster in verdicts(drawn) if cluster.trusted]
    groups = [set(rows) for rows in drawn.groups]
    return sum(any(len(group & found) > 0.8 * len(group | found) for found in trusted) for group in groups)


@pytest.mark.parametrize("name", catalog().lessons)
def test_every_picture_is_finite_spread_out_and_of_the_lessons_own_rows(name):
    for drawn in maps(name):
        assert len(drawn.layout) == len(drawn.space)
        assert np.isfinite(drawn.layout).all()
        assert len(np.unique(drawn.layout, axis=0)) > 0.9 * len(drawn.layout)
    assert catalog().problems == {}


@pytest.mark.parametrize("name", ["knot", "noise", "one-hot", "shapes", "swiss-roll"])
def test_data_without_clusters_show_no_trusted_one_at_any_setting(name):
    lesson, judged = catalog().get(name), set()
    for values in product(*lesson.controls.values()):
        recipes = lesson.recipes(dict(zip(lesson.controls, values, strict=True)))
        judged |= {recipe for recipe in recipes if recipe.is_judged and recipe.data.set != "themes"}
    assert judged
    for recipe in judged:
        assert not any(cluster.trusted for cluster in verdicts(map_of(recipe))), recipe
    for data in {recipe.data for recipe in judged}:
        assert not any(cluster.trusted for cluster in study_of(data).consensus()), data


def map_rank(drawn, word, other):
    """The share of the map's points that are drawn nearer to a word than another is."""
    row, labels = drawn.space.labels.index, drawn.space.labels
    distances = np.linalg.norm(drawn.layout - drawn.layout[row(word)], axis=1)
    return (distances < distances[row(other)]).sum() / len(labels)


@pytest.mark.parametrize("seed", SEEDS)
def test_perplexity(seed):
    _, shattered, usual, highest = maps("perplexity", seed=seed)
    assert m.apart(shattered) < 3 < 10 < m.apart(usual)
    assert len(verdicts(shattered)) > 4
    assert trusted_groups(usual) == 2
    assert np.ptp(highest.layout) < np.ptp(usual.layout) / 100


@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_early(seed):
    first, _, pinched, later, last, usual = maps("stopping-early", seed=seed)
    assert m.apart(pinched) > 2 * m.apart(last)
    assert m.cost(first) > m.cost(pinched) > m.cost(later) > m.cost(last)
    assert m.cost(usual) == pytest.approx(m.cost(last), abs=0.01)


@pytest.mark.parametrize("perplexity", [5, 10, 30, 50])
def test_sizes(perplexity):
    data, shown = maps("sizes", perplexity=perplexity)
    assert m.spread(data) == pytest.approx(10, rel=0.2)
    assert m.spread(shown) < 2


def test_distances():
    data, low, high = maps("distances")
    assert m.gaps(data) == pytest.approx(4, rel=0.05)
    assert m.gaps(low) < 2 < 3 < m.gaps(high)
    assert m.gaps(maps("distances", points=200)[2]) < 2


def test_noise():
    low, _, high = maps("noise")
    assert m.clumping(low) > 1.5 > 1.2 > m.clumping(high)
    clumps = verdicts(low)
    assert len(clumps) >= 5
    assert not any(clump.trusted for clump in clumps)


@pytest.mark.parametrize("seed", SEEDS)
def test_shapes(seed):
    data, low, high = maps("shapes", seed=seed)
    assert m.clumping(low) > 2 * m.clumping(high)
    assert m.agreement(high, data) > 0.8 > m.agreement(low, data)
    assert m.stretch(high) > 1.4


@pytest.mark.parametrize("perplexity", [2, 5, 10, 30, 50, 100])
def test_lines(perplexity):
    data, shown = maps("lines", perplexity=perplexity)
    assert m.bow(shown) > 2 * m.bow(data)


def test_containment():
    data, usual, high = maps("containment")
    assert m.spread(data) > 40 > 5 > m.spread(usual)
    inner, outer = (np.linalg.norm(high.layout[rows], axis=1) for rows in high.groups)
    assert (outer > np.quantile(inner, 0.9)).mean() > 0.9
    assert (m.exact_neighbors(data.layout, 1).rows[data.groups[1]] < len(inner)).mean() > 0.75


def test_rings():
    _, low, high = maps("rings")
    assert (m.crossings(low), m.breaks(low)) == (0, 0)
    assert m.crossings(high) >= 2
    assert [m.crossings(drawn) for drawn in maps("rings", set="unlinked-rings")[1:]] == [0, 0]


def test_knot():
    def agreements(perplexity):
        _, first, *others = maps("knot", perplexity=perplexity)
        return [m.agreement(first, other) for other in others]

    assert np.mean(agreements(2)) < 0.85
    assert min(agreements(50)) > 0.97


def test_swiss_roll():
    _, linear, shown = maps("swiss-roll")
    assert m.kept(linear) < 0.55 < 0.75 < m.kept(shown)
    assert m.strays(shown) < 0.03 < 0.2 < m.strays(linear)


def test_neighbours():
    reaches = [m.reach(maps("neighbours", perplexity=perplexity)[0]) for perplexity in (5, 10, 30)]
    assert reaches == pytest.approx([5, 10, 30], rel=0.4)
    sigmas = [m.neighborhood_of(maps("neighbours", point=point)[0]).sigma for point in range(120)]
    assert np.median(sigmas[:60]) > 3 * np.median(sigmas[60:])


@pytest.mark.parametrize("seed", [0, 1])
def test_crowding(seed):
    gaussian, heavy = maps("crowding", seed=seed)
    assert m.purity(gaussian) > 0.85, "SNE must be a real fit, and not a straw man"
    assert m.clearance(heavy) > 1.5 * m.clearance(gaussian)


def test_descent():
    finished, early = maps("descent")
    assert m.purity(early) > 0.75
    assert m.kept(finished) > 1.5 * m.kept(early)
    frames = dict(film(finished))
    assert list(frames)[:4] == [0, 1, 2, 3]
    assert np.ptp(frames[0]) < 0.01
    last = frames[max(frames)]
    np.testing.assert_allclose(last - last.mean(axis=0), finished.layout, atol=1e-3)


def test_springs():
    pairs = [maps("springs", point=point) for point in range(0, 150, 10)]
    early, finished = np.median([[m.imbalance(drawn) for drawn in pair] for pair in pairs], axis=0)
    assert finished < 0.02 < 0.05 < early
    strengths = m.springs_of(pairs[0][1])[1]
    assert (strengths < 0).sum() > (strengths > 0).sum() > 0


def test_barnes_hut():
    exact, usual, rough = (maps("barnes-hut", theta=theta)[0] for theta in (0, 0.5, 1.5))
    assert len(m.cells_of(exact)) == 499 > 100 > len(m.cells_of(usual)) > len(m.cells_of(rough))
    assert m.cell_error(exact) < 1e-9 < m.cell_error(usual) < min(0.1, m.cell_error(rough))


@pytest.mark.parametrize("how", ["pca", "autoencoder"])
def test_smoothing(how):
    raw, smoothed = maps("smoothing", smooth=how)
    assert m.purity(raw) < 0.8 < 0.9 < m.purity(smoothed)


def test_cosine():
    made_up, learned = (drawn.space for drawn in maps("cosine"))
    assert round(word_facts.cosine(made_up, "cat", "dog"), 3) == 0.990
    assert round(word_facts.cosine(made_up, "cat", "therefore"), 3) == 0.096
    assert map_rank(maps("cosine")[1], "cat", "dog") < 0.2 < map_rank(maps("cosine")[1], "cat", "therefore")
    assert word_facts.cosine(learned, "cat", "dog") > 2 * word_facts.cosine(learned, "cat", "therefore")


def test_one_hot():
    one_hot, learned = maps("one-hot")
    np.testing.assert_allclose(m.pdist(one_hot.space.vectors), 2**0.5)
    assert m.purity(one_hot) < 0.3 < 0.9 < m.purity(learned)
    assert trusted_groups(one_hot) == 0
    assert trusted_groups(learned) >= 4


@pytest.mark.parametrize("words", catalog().get("opposites").controls["words"])
def test_opposites(words):
    (drawn,), pair = maps("opposites", words=words), words.split()
    others = set(" ".join(catalog().get("opposites").controls["words"]).split()) - set(pair)
    for word, opposite in (pair, pair[::-1]):
        assert map_rank(drawn, word, opposite) < min(map_rank(drawn, word, other) for other in others)
    assert word_facts.rank(vocabulary(), *words.split()) <= 25


def test_analogies():
    demo = set_up(catalog().get("analogies"), {}, map_of)
    with_inputs, without = demo.say(demo.lesson.takeaway)[1::2]
    assert with_inputs.split()[0] in ("king", "woman")
    assert without.split()[0] == "queen"
    assert map_rank(demo.maps[0], "king", "queen") < map_rank(demo.maps[0], "king", "woman")


def test_limits():
    demo = set_up(catalog().get("limits"), {}, map_of)
    money, river, unknown, order, negation = (demo.say(row[2])[1] for row in demo.lesson.tables[0].rows[1:])
    assert min(float(money), float(river)) > 0.4
    assert map_rank(demo.maps[0], "bank", "money") < map_rank(demo.maps[0], "bank", "river") > 0.6
    assert (unknown, order) == ("no vector", "1.000")
    assert float(negation) > 0.9


def test_bias():
    def lean(job):
        return word_facts.cosine(vocabulary(), job, "she") - word_facts.cosine(vocabulary(), job, "he")

    jobs = [row[0] for row in catalog().get("bias").tables[0].rows[1:]]
    assert lean("nurse") > 0.15 > 0 > lean("coach")
    assert sum(lean(job) > 0 for job in jobs) > len(jobs) / 2


@pytest.mark.parametrize("card", quiz.deck(0))
def test_the_quiz_evidence_agrees_with_its_answer(card):
    asked, usual = set_up(quiz.card_lesson(card, True), {}, map_of).maps
    assert m.clumping(asked) > 1.5, "noise must look clumpy too"
    assert any(cluster.trusted for cluster in verdicts(usual)) == (card.answer == "real")
