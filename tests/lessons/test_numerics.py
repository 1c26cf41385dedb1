"""The demonstrations against independent references, and the measures on shapes with known answers."""

import threading

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist, squareform
from scipy.stats import entropy
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from reseed._util.memo import Memo
from reseed.lessons import forces, measures, quiz
from reseed.lessons.lesson_map import LessonMap, make_map
from reseed.lessons.recipe import recipe_from
from reseed.lessons.sne import fit_sne, sne_cost
from reseed.lessons.toys import TOYS

POINTS = np.random.default_rng(0).normal(size=(30, 5))
LAYOUT = np.random.default_rng(1).normal(size=(30, 2))
JOINT = squareform(_joint_probabilities(squareform(pdist(POINTS, "sqeuclidean")), 8, 0))


def original(name, **settings):
    return make_map(recipe_from({"set": name, "method": "original", **settings}))


def test_sne_lowers_the_kl_of_a_gaussian_kernel():
    def kl(flat):
        return entropy(squareform(JOINT), np.exp(-pdist(flat.reshape(-1, 2), "sqeuclidean")))

    np.testing.assert_allclose(
        sne_cost(JOINT, LAYOUT)[1].ravel(), approx_fprime(LAYOUT.ravel(), kl), atol=1e-5
    )
    fitted = fit_sne(JOINT, 0).ravel()
    assert kl(fitted) < kl(np.zeros(60)) / 2
    assert np.abs(approx_fprime(fitted, kl)).max() < 1e-3


def test_springs_sum_to_scikit_learns_gradient():
    cost, gradient = _kl_divergence(LAYOUT.ravel(), squareform(JOINT), 1, 30, 2)
    net = [forces.springs(JOINT, LAYOUT, point).sum(axis=0) for point in range(30)]
    np.testing.assert_allclose(net, -gradient.reshape(-1, 2), atol=1e-10)
    assert forces.divergence(JOINT, LAYOUT) == pytest.approx(cost)


def test_neighbourhoods_make_up_scikit_learns_p():
    weights = np.array([forces.neighborhood(POINTS, point, 8).weights for point in range(30)])
    np.testing.assert_allclose(np.exp(entropy(weights, axis=1)), 8)
    np.testing.assert_allclose((weights + weights.T) / 60, JOINT, atol=1e-6)


def test_equally_far_neighbours_share_the_weight():
    np.testing.assert_allclose(forces.neighborhood(np.eye(11), 0, 3).weights, [0] + [0.1] * 10)


@pytest.mark.parametrize("theta", [0, 0.5, 2])
def test_cells_hold_every_other_point_once_even_when_points_coincide(theta):
    cells = forces.far_cells(np.vstack([LAYOUT, LAYOUT[:5]]), 3, theta)
    assert sorted(np.concatenate([cell.rows for cell in cells])) == [row for row in range(35) if row != 3]


def test_measures_on_known_shapes():
    assert measures.crossings(original("trefoil")) == 3
    assert measures.crossings(original("even-circle")) == measures.breaks(original("even-circle")) == 0
    assert measures.clumping(original("cube", points=500, dimensions=2)) == pytest.approx(1, abs=0.1)
    assert measures.kept(original("gaussian")) == 1
    along = np.linspace(-1, 1, 100)
    arch = LessonMap(original("even-circle").recipe, np.column_stack([along, 0.2 * along**2]))
    assert measures.bow(arch) == pytest.approx(0.1)
    assert measures.breaks(arch) == 1


def test_there_are_eighteen_toys():
    assert len({toy.title for toy in TOYS.values()}) == 18


@pytest.mark.parametrize("name", TOYS)
def test_every_slider_changes_its_toy(name):
    for slider, (default, stops) in TOYS[name].sliders.items():
        low, high = (original(name, **{slider: stop}).layout for stop in (stops[0], stops[-1]))
        assert default in stops
        assert np.isfinite(low).all() and np.isfinite(high).all()
        assert not np.array_equal(low, high)


def test_a_deck_has_both_answers_and_its_perplexity_is_no_clue():
    decks = [quiz.deck(game) for game in range(200)]
    assert {sum(card.answer == "real" for card in deck) for deck in decks} == {3, 4, 5}
    real, noise = (
        np.mean([card.perplexity for deck in decks for card in deck if card.answer == answer])
        for answer in quiz.ANSWERS
    )
    assert real == pytest.approx(noise, abs=0.1)


def test_a_class_asking_at_once_costs_one_computation():
    memo, calls, answers, together = Memo(2), [], [], threading.Barrier(30)

    def ask():
        together.wait()
        answers.append(memo.get("key", lambda: calls.append(np.linalg.svd(np.eye(200))) or 7))

    students = [threading.Thread(target=ask) for _ in range(30)]
    for student in students:
        student.start()
    for student in students:
        student.join()
    assert (len(calls), answers) == (1, [7] * 30)
    assert [memo.get(key, lambda: 8) for key in ("second", "third", "key")] == [8, 8, 8]
