use std::collections::{HashMap, HashSet};

use super::games::{ScheduledGame, play};
use super::*;
use crate::arena::random_opening;
use crate::executor::Executor;
use crate::game::Outcome;
use crate::network::{Architecture, Kind};
use crate::search::{Exact, NetworkEvaluator};
use crate::support::Stop;
use crate::support::seed::{Purpose, Seed};

/// The 1999 preset with other values for some keys, which are separated by commas.
fn classic(changes: &str) -> Classic {
    let mut table: toml::Table = include_str!("../../../configs/fogel1999.toml").parse().unwrap();
    table.extend(changes.replace(',', "\n").parse::<toml::Table>().unwrap());
    table.try_into().unwrap()
}

fn plain(index: usize) -> Genome {
    let architecture = Architecture::without_patterns(Kind::Plain, &[40, 10], &[]);
    Genome::uniform(&architecture, 0.2, 2.0, &mut Seed(3).stream(Purpose::Initialize, index))
}

fn schedule(classic: &Classic) -> Vec<ScheduledGame> {
    (0..classic.games(1)).map(|index| classic.scheduled(index, Seed(1), classic.opening_plies > 0)).collect()
}

#[test]
fn stopping_at_a_repetition_changes_no_result() {
    let mut draws = 0;
    for index in 0..40 {
        let players = || [index, index + 1].map(|index| NetworkEvaluator::new(&Network::new(plain(index))));
        let mut opening =
            random_opening(Default::default(), index % 2 * 70, &mut Seed(1).stream(Purpose::Openings, index));
        let (mut searches, mut position) = (players().map(Exact::new), *opening.position());
        let mut expected = Outcome::Draw;
        for ply in opening.moves().len()..=200 {
            let Some((best, _)) = searches[ply % 2].best(&position, 2, &[]) else {
                expected = Outcome::Win((!position.turn()).into());
                break;
            };
            position = position.after(best);
        }
        assert_eq!(play(&mut opening, players(), 2, 200, &Stop::default()).0, expected);
        draws += u32::from(expected == Outcome::Draw);
    }
    assert!((1..40).contains(&draws));
}

#[test]
fn mutation_has_the_papers_spread() {
    let parent = Member { genome: plain(0), genes: vec![0.05; 1741] };
    let mut child = parent.clone();
    classic("").mutate(&mut child, &mut Seed(4).stream(Purpose::Breed, 0));
    let log_ratios: Vec<f32> = child.genes.iter().map(|step| (step / 0.05).ln()).collect();
    let changes = (&child.genome.weights - &parent.genome.weights).to_vec();
    assert!((standard_deviation(&log_ratios) - 0.1095).abs() < 0.006);
    assert!((standard_deviation(&changes) - 0.05).abs() < 0.003);
    assert!((1.0..=3.0).contains(&child.genome.king) && child.genome.king != 2.0);
}

#[test]
fn in_a_round_robin_each_two_play_one_opening_from_both_sides() {
    let games = schedule(&classic("pairing = 'round-robin'"));
    let openings: HashMap<[usize; 2], usize> =
        games.iter().map(|game| (game.players, game.opening)).collect();
    assert_eq!((games.len(), openings.len()), (870, 870));
    assert!(
        openings
            .iter()
            .all(|(&[black, white], opening)| black != white && openings[&[white, black]] == *opening)
    );
    assert_eq!(openings.values().collect::<HashSet<_>>().len(), 435);
}

#[test]
fn every_member_meets_each_veteran_on_the_same_terms() {
    let games = schedule(&classic("hall_opponents = 2"));
    let mut colours = Vec::new();
    for (veteran, games) in (30..).zip(games[150..].chunks(30)) {
        let colour = games[0].players.iter().position(|&player| player == veteran).unwrap();
        for (member, game) in games.iter().enumerate() {
            let found = (game.players[colour], game.players[1 - colour], game.opening);
            assert_eq!(found, (veteran, member, games[0].opening));
        }
        colours.push(colour);
    }
    assert!(colours == [0, 1] || colours == [1, 0]);
}

#[test]
fn the_hall_is_an_even_sample_of_all_past_leaders() {
    let architecture = Architecture::without_patterns(Kind::Plain, &[1], &[]);
    let mut kept = [0; 4];
    for run in 0..20 {
        let (mut state, mut hall) = (Vec::new(), Hall::default());
        // The king's value tells the leaders apart.
        for number in 0..40 {
            let genome = Genome::uniform(
                &architecture,
                0.0,
                number as f32,
                &mut Seed(0).stream(Purpose::Initialize, 0),
            );
            let population =
                Population { state, ..Population::of(vec![Member { genome, genes: Vec::new() }]) };
            hall = Hall::after(&population, 10, Seed(run).part(number)).unwrap();
            state = population.with_state(&hall).unwrap().state;
        }
        let veterans = hall.sample(1000, Seed(run)).unwrap();
        let numbers: HashSet<usize> = veterans.iter().map(|veteran| veteran.genome().king as usize).collect();
        assert_eq!((veterans.len(), numbers.len()), (10, 10));
        numbers.iter().for_each(|number| kept[number / 10] += 1);
    }
    assert!(kept.iter().all(|count| (35..=65).contains(count)), "{kept:?}");
}

#[test]
fn crossover_keeps_each_weight_with_its_step_size() {
    let [mother, father] =
        [0, 1].map(|index| Member { genome: plain(index), genes: vec![index as f32; 1741] });
    let child = |crossover: Crossover| {
        let mut child = mother.clone();
        crossover.mix(&mut child, &father, &mut Seed(1).stream(Purpose::Breed, 0));
        child
    };
    let uniform = child(Crossover::Uniform);
    for (at, &step) in uniform.genes.iter().enumerate() {
        assert_eq!(uniform.genome.weights[at], [&mother, &father][step as usize].genome.weights[at]);
    }
    assert!((mean(&uniform.genes) - 0.5).abs() < 0.04);
    let average = child(Crossover::Average);
    assert_eq!(average.genome.weights, (&mother.genome.weights + &father.genome.weights) / 2.0);
    assert_eq!(average.genes, [0.5; 1741]);

    let (mated, parents) = (classic("crossover = 'uniform'"), [mother.clone(), father.clone()]);
    assert_eq!([2, 3].map(|index| mated.offspring(&parents, index, Seed(1)).1), [[0, 1], [1, 0]]);
}

#[test]
fn larger_tournaments_select_harder_up_to_truncation() {
    let scores: Vec<f32> = (0..30).map(|score| score as f32).collect();
    let mean_survivor = |size: usize| {
        let classic = classic(&format!("selection = 'tournament', tournament_size = {size}"));
        let survivors = (0..100).flat_map(|seed| {
            let survivors = classic.survivors(&scores, Seed(seed));
            assert!(survivors.len() == 15 && survivors.is_sorted_by(|a, b| a > b));
            survivors
        });
        survivors.sum::<usize>() as f32 / 1500.0
    };
    let [chance, pairs, fours, all] = [1, 2, 4, 30].map(mean_survivor);
    assert!((chance - 14.5).abs() < 0.5 && chance + 3.0 < pairs && pairs + 1.0 < fours && fours < all);
    assert_eq!(all, 22.0);
}

#[test]
fn random_openings_tell_clones_games_apart() {
    let (executor, clones) = (Executor::default(), vec![Network::new(plain(0)); 4]);
    let generation = Generation::new(1, Seed(1), &executor, clones[0].genome().architecture());
    let spread = |plies: usize| {
        let classic =
            classic(&format!("population = 4, depth = 1, pairing = 'round-robin', opening_plies = {plies}"));
        standard_deviation(&classic.play_games(&[], &clones, &[], &generation).unwrap().0)
    };
    assert_eq!(spread(0), 0.0);
    assert!(spread(4) > 0.0);
}
