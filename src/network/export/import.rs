//! Reading a network back from the tensors that `safetensors` writes, perhaps after another program has trained them.

use half::{bf16, f16};
use ndarray::{Array1, Array2, Array3, ArrayD, ArrayView2, Axis, Dimension, s};
use safetensors::{Dtype, SafeTensors};

use super::safetensors::{SQUARED_CLIPPED, TANH};
use super::tensors::Tensors;
use crate::checkers::Rules;
use crate::network::inference::{Form, Layer};
use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_ONE, PATTERN_ROWS};
use crate::network::shape::windows::WINDOW_INPUTS;
use crate::network::shape::{
    Architecture, DEFAULT_TUPLE_STATES, FEATURES, Kind, Patterns, PieceDifference, TupleSet,
};
use crate::network::{Genome, Network};

/// Tensors that follow from one weight may differ by so much, for rounding.
const TOLERANCE: f32 = 1e-4;

/// Each error completes the sentence "it is no network:".
type Result<T> = std::result::Result<T, String>;

pub(in crate::network) fn decode(bytes: &[u8]) -> Result<Network> {
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| error.to_string())?;
    let is_tanh = match header.metadata().as_ref().and_then(|all| all.get("activation")).map(String::as_str) {
        None | Some(SQUARED_CLIPPED) => false,
        Some(TANH) => true,
        Some(_) => return Err(format!("its activation must be {SQUARED_CLIPPED} or {TANH}")),
    };
    let mut file = File {
        tensors: SafeTensors::deserialize(bytes).map_err(|error| error.to_string())?,
        read: Vec::new(),
    };
    let forms = file.forms()?;
    let shape = file.shape(&forms)?;
    let mut genome = if is_tanh { folded(&forms, shape)? } else { file.in_men(&forms, shape)? };
    if let Some(factors) = file.tensor::<ndarray::Ix1>("search_factors")? {
        genome.search_factors = factors.iter().map(|factor| factor.max(f32::MIN_POSITIVE)).collect();
    }
    let network = Network::new(genome);
    file.check_the_rest(&network)?;
    Ok(network)
}

struct File<'a> {
    tensors: SafeTensors<'a>,
    /// The names that have been asked for.
    read: Vec<String>,
}

impl File<'_> {
    /// A tensor of any type of number, if the file has it.
    fn tensor<D: Dimension>(&mut self, name: &str) -> Result<Option<ndarray::Array<f32, D>>> {
        fn each<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().map(|&number| value(number)).collect()
        }
        self.read.push(name.to_owned());
        let Ok(view) = self.tensors.tensor(name) else { return Ok(None) };
        let values = match view.dtype() {
            Dtype::F32 => each(view.data(), f32::from_le_bytes),
            Dtype::F64 => each(view.data(), |bytes| f64::from_le_bytes(bytes) as f32),
            Dtype::F16 => each(view.data(), |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => each(view.data(), |bytes| bf16::from_le_bytes(bytes).to_f32()),
            Dtype::I64 => each(view.data(), |bytes| i64::from_le_bytes(bytes) as f32),
            Dtype::I32 => each(view.data(), |bytes| i32::from_le_bytes(bytes) as f32),
            other => return Err(format!("`{name}` has the type {other}")),
        };
        if !values.iter().all(|value| value.is_finite()) {
            return Err(format!("`{name}` has a value that is not a number"));
        }
        let array =
            ArrayD::from_shape_vec(view.shape(), values).and_then(|array| array.into_dimensionality());
        array.map(Some).map_err(|_| {
            format!("`{name}` has the shape {:?}, which has the wrong number of axes", view.shape())
        })
    }

    /// Each bucket's layers and direct links.
    fn forms(&mut self) -> Result<Vec<Form>> {
        let mut layers: Vec<(Array3<f32>, Array2<f32>)> = Vec::new();
        while let Some(weights) = self.tensor::<ndarray::Ix3>(&format!("layers.{}.weight", layers.len()))? {
            let (index, (own_buckets, own_inputs, units)) = (layers.len(), weights.dim());
            let (buckets, inputs) =
                layers.last().map_or((own_buckets.max(1), FEATURES), |(_, biases)| biases.dim());
            if (own_buckets, own_inputs) != (buckets, inputs) {
                return Err(format!(
                    "`layers.{index}.weight` must have the shape [{buckets}, {inputs}, units]"
                ));
            }
            let biases = self
                .tensor(&format!("layers.{index}.bias"))?
                .filter(|own: &Array2<_>| own.dim() == (buckets, units));
            layers.push((
                weights,
                biases.ok_or(format!("it needs a `layers.{index}.bias` of shape [{buckets}, {units}]"))?,
            ));
        }
        let (buckets, outputs) = layers.last().ok_or("it has no `layers.0.weight`")?.1.dim();
        let direct = self.tensor("direct")?.unwrap_or(Array2::zeros((buckets, FEATURES)));
        if outputs != 1 || direct.dim() != (buckets, FEATURES) {
            return Err(format!(
                "its last layer must have one unit, and `direct` the shape [{buckets}, {FEATURES}]"
            ));
        }
        let form = |bucket| {
            let layer = |(weights, biases): &(Array3<f32>, Array2<f32>)| Layer {
                weights: weights.index_axis(Axis(0), bucket).to_owned(),
                biases: biases.row(bucket).to_owned(),
            };
            Form { direct: direct.row(bucket).to_owned(), layers: layers.iter().map(layer).collect() }
        };
        Ok((0..buckets).map(form).collect())
    }

    /// The shape that the file has as a piece-square network without patterns.
    fn shape(&mut self, forms: &[Form]) -> Result<Architecture> {
        let mut number =
            |name| Ok::<_, String>(self.tensor::<ndarray::Ix1>(name)?.and_then(|all| all.first().copied()));
        let rules = match number("game_type")? {
            Some(game) => Rules::ALL.iter().copied().find(|rules| f32::from(rules.game_type()) == game),
            None => Some(Rules::default()),
        };
        let (lead_buckets, root_view) = (number("lead_buckets")?.is_some(), number("root_view")?.is_some());
        let by_pieces: Array1<f32> = self.tensor("bucket_by_pieces")?.unwrap_or(Array1::zeros(33));
        let steps = (0..).zip(by_pieces.windows(2)).filter(|(_, pair)| pair[0] != pair[1]);
        let shape = Architecture {
            kind: Kind::PieceSquare,
            hidden: forms[0].layers.iter().skip(1).map(|layer| layer.weights.nrows()).collect(),
            buckets: steps.map(|(pieces, _)| pieces).collect(),
            lead_buckets,
            patterns: 0,
            tuples: TupleSet::default(),
            tuple_states: DEFAULT_TUPLE_STATES,
            piece_difference: PieceDifference::default(),
            root_view,
            rules: rules.ok_or("its `game_type` is no game that Crownhead plays")?,
        };
        check(&shape)?;
        match shape.bucket_count() == forms.len()
            && shape.bucket_by_pieces().map(f32::from) == by_pieces.to_vec()[..]
        {
            true => Ok(shape),
            false => Err(format!(
                "`bucket_by_pieces` must have 33 entries that rise through its {} buckets",
                forms.len()
            )),
        }
    }

    /// A piece-square or n-tuple network.
    fn in_men(&mut self, forms: &[Form], mut shape: Architecture) -> Result<Genome> {
        let patterns = self.patterns(&mut shape)?;
        let tables = self.tuples(&mut shape)?;
        let mut weights = Vec::new();
        for (bucket, Form { direct, layers }) in forms.iter().enumerate() {
            if shape.is_linear() {
                weights.extend(direct + &layers[0].weights.column(0));
                weights
                    .extend(tables.iter().filter(|all| bucket < all.nrows()).flat_map(|all| all.row(bucket)));
                weights.extend(&layers[0].biases);
            } else {
                weights.extend(
                    direct
                        .iter()
                        .chain(layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.biases))),
                );
            }
        }
        let king = f32::from(shape.rules.king_worth() as u8) / 10.0;
        Genome::new(shape, king, weights, patterns).map_err(|error| error.to_string())
    }

    fn patterns(&mut self, shape: &mut Architecture) -> Result<Patterns> {
        let Some(table) = self.tensor::<ndarray::Ix2>("patterns.weight")? else {
            return Ok(Patterns::default());
        };
        shape.patterns = table.ncols();
        check(shape)?;
        let largest = f32::from(LARGEST_PATTERN_WEIGHT) / PATTERN_ONE;
        if table.nrows() != PATTERN_ROWS || table.iter().any(|weight| weight.abs() > largest) {
            return Err(format!(
                "`patterns.weight` must have {PATTERN_ROWS} rows of weights within ±{largest:.2}"
            ));
        }
        let stored = |weight: &f32| (weight * PATTERN_ONE).round() as i16;
        Ok(Patterns::filled(shape.patterns, |all| {
            all.iter_mut().zip(&table).for_each(|(own, weight)| *own = stored(weight))
        }))
    }

    /// The tables of an n-tuple network. Their steps tell which set they are.
    fn tuples(&mut self, shape: &mut Architecture) -> Result<Option<Array2<f32>>> {
        let Some(tables) = self.tensor("tuples.weight")? else { return Ok(None) };
        let steps: Option<Array2<f32>> = self.tensor("tuples.steps")?;
        let sets = [TupleSet::Neighbours, TupleSet::Diamonds, TupleSet::Walks]
            .into_iter()
            .flat_map(|set| [(set, 3), (set, 5)]);
        let mut shapes = sets.map(|(tuples, tuple_states)| Architecture {
            kind: Kind::NTuple,
            tuples,
            tuple_states,
            ..shape.clone()
        });
        let fits = |own: &Architecture| {
            own.tuple_tables().map(|set| super::tensors::steps_of(set).mapv(|step| step as f32)) == steps
        };
        *shape = shapes.find(fits).ok_or("`tuples.steps` is no set of tuples that Crownhead has")?;
        check(shape).map(|()| Some(tables))
    }

    /// A tensor that is passed over would make the network play otherwise than it did where it was trained.
    fn check_the_rest(mut self, network: &Network) -> Result<()> {
        let Tensors { patterns, tuples, .. } = Tensors::of(network);
        for (firsts, steps, lookup) in [
            ("patterns.first_rows", "patterns.steps", patterns),
            ("tuples.first_entries", "tuples.steps", tuples),
        ] {
            let Some(lookup) = lookup else { continue };
            for (name, own) in [(firsts, lookup.firsts.into_dyn()), (steps, lookup.steps.into_dyn())] {
                if self
                    .tensor(name)?
                    .is_some_and(|found: ArrayD<f32>| found != own.mapv(|place| place as f32))
                {
                    return Err(format!("`{name}` has been changed, and only weights can be"));
                }
            }
        }
        match self
            .tensors
            .names()
            .into_iter()
            .filter(|&name| !self.read.iter().any(|read| read == name))
            .min()
        {
            Some(name) => Err(format!("no network has a tensor `{}`", crate::support::text::excerpt(name))),
            None => Ok(()),
        }
    }
}

fn check(shape: &Architecture) -> Result<()> {
    shape.check().map_err(|error| format!("its `{}` {error}", error.key()))
}

/// One of the papers' networks, whose four planes of features must all follow from one weight for each square.
fn folded(forms: &[Form], shape: Architecture) -> Result<Genome> {
    let Form { direct, layers } = &forms[0];
    let (men, kings) = (layers[0].weights.slice(s![..32, ..]), layers[0].weights.slice(s![32..64, ..]));
    let largest = men
        .iter()
        .zip(&kings)
        .chain([(&direct[0], &direct[32])])
        .max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    let king = largest.filter(|&(&man, _)| man != 0.0).map_or(1.0, |(man, king)| king / man);
    let (piece_difference, link) = match direct[0] {
        1.0 => (PieceDifference::Fixed, None),
        0.0 => (PieceDifference::Absent, None),
        link => (PieceDifference::Evolved, Some(link)),
    };
    let later = || layers[1..].iter().flat_map(|layer| layer.weights.iter().chain(&layer.biases)).copied();
    let plain = link.into_iter().chain(men.iter().chain(&layers[0].biases).copied()).chain(later());
    let spatial = window_links(men).chain(layers[0].biases.iter().copied()).chain(link).chain(later());
    let after_windows = shape.hidden.get(1..).unwrap_or_default().to_vec();
    let candidates = [
        (Kind::Spatial, after_windows, spatial.collect()),
        (Kind::Plain, shape.hidden.clone(), plain.collect()),
    ];
    let genome = |(kind, hidden, weights)| {
        let shape = Architecture { kind, hidden, piece_difference, ..shape.clone() };
        shape.check().ok()?;
        Genome::new(shape, king, weights, Patterns::default())
            .ok()
            .filter(|genome| is_near(&Form::of(genome, 0), &forms[0]))
    };
    let found = candidates.into_iter().find_map(genome);
    found.ok_or_else(|| {
        "with tanh units, its four planes must be one plane times 1, a king's value and their opposites"
            .to_owned()
    })
}

/// The links that a spatial network has, in its genome's order.
fn window_links(men: ArrayView2<f32>) -> impl Iterator<Item = f32> {
    let windows = WINDOW_INPUTS.iter().enumerate().take(men.ncols());
    windows.flat_map(move |(unit, squares)| squares.iter().map(move |&square| men[(square, unit)]))
}

fn is_near(a: &Form, b: &Form) -> bool {
    let numbers = |form: &Form| Vec::from_iter(form.direct.iter().chain(&form.layers[0].weights).copied());
    let (a, b) = (numbers(a), numbers(b));
    a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs().max(1.0))
}
