//! The arithmetic of a transformer, on matrices that have a row for each token.
//!
//! The `rten` crates choose the processor's vector instructions at run time. Weights and the inputs that they
//! multiply are bytes, with a scale for each row.

use std::sync::Once;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{ApproxGelu, Gelu, MinMax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::architecture::Activation;
use crate::error::Cause;
use crate::tensors::{Draft, Tensors};

/// Weights that are multiplied have seven bits: on x86 without VNNI, the sum of two products must fit in sixteen.
const LARGEST_FACTOR: i8 = 63;

/// A matrix of bytes, and the scale of each row.
pub(crate) struct Weights<'a> {
    values: &'a [i8],
    scales: &'a [f32],
    columns: usize,
}

impl<'a> Weights<'a> {
    pub fn prepare(name: &str, rows: impl Iterator<Item = Vec<f32>>, largest_byte: i8, draft: &mut Draft) {
        let (mut values, mut scales) = (Vec::new(), Vec::new());
        for row in rows {
            let largest = row.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
            let scale = largest / f32::from(largest_byte);
            values.extend(row.iter().map(|value| ((value / scale).round() as i8).cast_unsigned()));
            scales.push(scale);
        }
        draft.add_bytes(name, values);
        draft.add_floats(&format!("{name}.scales"), &scales);
    }

    pub fn new(tensors: &'a Tensors, name: &str, columns: usize) -> Result<Self, Cause> {
        let scales = tensors.get(&format!("{name}.scales"))?;
        Ok(Self { values: tensors.sized(name, scales.len() * columns)?, scales, columns })
    }

    pub fn row(&self, number: usize) -> Option<impl Iterator<Item = f32>> {
        let scale = *self.scales.get(number)?;
        Some(
            self.values[number * self.columns..][..self.columns]
                .iter()
                .map(move |value| f32::from(*value) * scale),
        )
    }
}

pub(crate) struct Linear<'a> {
    weights: Weights<'a>,
    /// What each column of the weights was divided by, and so each input is multiplied by.
    column_scales: &'a [f32],
    bias: &'a [f32],
    /// A private copy in the order that the processor wants. Without it, each product makes its own.
    packed: Option<PackedBMatrix<i8>>,
}

impl<'a> Linear<'a> {
    /// A few columns are far larger than the rest, and meet the smallest inputs. Moving half of that difference into
    /// the inputs halves the error of rounding.
    pub fn prepare(name: &str, weights: &[f32], columns: usize, draft: &mut Draft) {
        let (rows, mut squares) = (weights.chunks_exact(columns), vec![0.0; columns]);
        for row in rows.clone() {
            squares.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * weight);
        }
        let scale_of = |sum: &f32| (sum / rows.len() as f32).max(f32::MIN_POSITIVE).sqrt().sqrt();
        let scales: Vec<_> = squares.iter().map(scale_of).collect();
        let evened = rows.map(|row| row.iter().zip(&scales).map(|(weight, scale)| weight / scale).collect());
        Weights::prepare(name, evened, LARGEST_FACTOR, draft);
        draft.add_floats(&format!("{name}.column_scales"), &scales);
    }

    pub fn new(tensors: &'a Tensors, name: &str, inputs: usize, outputs: usize) -> Result<Self, Cause> {
        let weights = Weights::new(tensors, &format!("{name}.weight"), inputs)?;
        if weights.scales.len() != outputs {
            return Err(format!("`{name}` has {} outputs, not {outputs}", weights.scales.len()).into());
        }
        let column_scales = tensors.sized(&format!("{name}.weight.column_scales"), inputs)?;
        Ok(Self {
            weights,
            column_scales,
            bias: tensors.sized(&format!("{name}.bias"), outputs)?,
            packed: None,
        })
    }

    pub fn pack(&mut self, multiplier: &Multiplier) -> Result<(), Cause> {
        self.packed = Some(multiplier.bytes.prepack_b(self.matrix()?));
        Ok(())
    }

    fn matrix(&self) -> Result<Matrix<'a, i8>, Cause> {
        let Weights { values, columns, .. } = self.weights;
        matrix(values, [columns, self.bias.len()], [1, columns])
    }
}

pub(crate) struct LayerNorm<'a> {
    weight: &'a [f32],
    bias: &'a [f32],
    epsilon: f32,
}

impl<'a> LayerNorm<'a> {
    pub fn new(tensors: &'a Tensors, name: &str, width: usize, epsilon: f32) -> Result<Self, Cause> {
        let part = |part: &str| tensors.sized(&format!("{name}.LayerNorm.{part}"), width);
        Ok(Self { weight: part("weight")?, bias: part("bias")?, epsilon })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(self.weight),
                element_bias: Some(self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

pub(crate) fn activate(activation: Activation, values: &mut [f32]) {
    match activation {
        Activation::Gelu => Gelu {}.map_mut(values),
        Activation::GeluNew => ApproxGelu {}.map_mut(values),
        Activation::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
    }
}

pub(crate) fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

/// The input of a linear layer, as bytes.
#[derive(Default)]
struct Input {
    values: Vec<u8>,
    scales: Vec<f32>,
    zero_points: Vec<u8>,
    row: Vec<f32>,
}

impl Input {
    fn set(&mut self, rows: &[f32], column_scales: &[f32]) {
        let width = column_scales.len();
        self.values.resize(rows.len(), 0);
        self.scales.clear();
        self.zero_points.clear();
        for (row, bytes) in rows.chunks_exact(width).zip(self.values.chunks_exact_mut(width)) {
            self.row.clear();
            self.row.extend(row.iter().zip(column_scales).map(|(value, scale)| value * scale));
            let row = &self.row;
            let (least, most) = MinMax::new(row).dispatch();
            let (least, most) = (least.min(0.0), most.max(0.0));
            let scale = ((most - least) / 255.0).max(f32::MIN_POSITIVE);
            let zero_point = (-least / scale + 0.5) as u8;
            Quantize { row, bytes, factor: 1.0 / scale, zero_point: zero_point.into() }.dispatch();
            self.scales.push(scale);
            self.zero_points.push(zero_point);
        }
    }
}

/// `rten_vecmath` has this too, but its instructions are not inlined, and it then takes a quarter of all the time.
struct Quantize<'a> {
    row: &'a [f32],
    bytes: &'a mut [u8],
    factor: f32,
    zero_point: f32,
}

impl SimdOp for Quantize<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        // Adding this leaves the nearest whole number in the low bits. Unlike `round` and `as`, it vectorises.
        const ROUNDER: f32 = (1 << 23) as f32;
        for (byte, value) in self.bytes.iter_mut().zip(self.row) {
            *byte = ((value * self.factor + self.zero_point).clamp(0.0, 255.0) + ROUNDER).to_bits() as u8;
        }
    }
}

/// Matrix products. Its buffers are used again, since fresh pages cost a short process as much as the sums do.
pub(crate) struct Multiplier {
    bytes: GemmExecutor<u8, i8, i32>,
    floats: GemmExecutor,
    input: Input,
    sums: Vec<i32>,
    scores: Vec<f32>,
    head: Vec<f32>,
}

impl Multiplier {
    pub fn new() -> Self {
        // Otherwise the first product starts a thread for each core, which takes longer than a query.
        static ONE_THREAD: Once = Once::new();
        ONE_THREAD.call_once(|| drop(rayon::ThreadPoolBuilder::new().num_threads(1).build_global()));
        Self {
            bytes: GemmExecutor::new(),
            floats: GemmExecutor::new(),
            input: Input::default(),
            sums: Vec::new(),
            scores: Vec::new(),
            head: Vec::new(),
        }
    }

    pub fn linear(&mut self, layer: &Linear, rows: &[f32], output: &mut Vec<f32>) -> Result<(), Cause> {
        self.input.set(rows, layer.column_scales);
        let input = &self.input;
        let (tokens, inputs, outputs) = (input.scales.len(), layer.weights.columns, layer.bias.len());
        self.sums.resize(self.sums.len().max(tokens * outputs), 0);
        let sums = &mut self.sums[..tokens * outputs];
        self.bytes.gemm(
            sums,
            GemmInputA::Unpacked(matrix(&input.values, [tokens, inputs], [inputs, 1])?),
            match &layer.packed {
                Some(packed) => GemmInputB::Packed(packed),
                None => GemmInputB::Unpacked(layer.matrix()?),
            },
            GemmOptions {
                a_quant: Some(QuantParams { zero_point: &input.zero_points }),
                ..Default::default()
            },
        )?;
        output.resize(sums.len(), 0.0);
        Rescale { sums, layer, input, output }.dispatch();
        Ok(())
    }

    /// Scaled dot-product attention among the tokens of one text.
    pub fn attend(
        &mut self,
        [queries, keys, values]: [&[f32]; 3],
        width: usize,
        heads: usize,
        output: &mut [f32],
    ) -> Result<(), Cause> {
        let (tokens, depth) = (queries.len() / width, width / heads);
        self.scores.resize(tokens * tokens, 0.0);
        self.head.resize(tokens * depth, 0.0);
        for start in (0..width).step_by(depth) {
            self.floats.gemm(
                &mut self.scores,
                GemmInputA::Unpacked(matrix(&queries[start..], [tokens, depth], [width, 1])?),
                GemmInputB::Unpacked(matrix(&keys[start..], [depth, tokens], [1, width])?),
                GemmOptions { alpha: 1.0 / (depth as f32).sqrt(), ..Default::default() },
            )?;
            for row in self.scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            self.floats.gemm(
                &mut self.head,
                GemmInputA::Unpacked(matrix(&self.scores, [tokens, tokens], [tokens, 1])?),
                GemmInputB::Unpacked(matrix(&values[start..], [tokens, depth], [width, 1])?),
                GemmOptions::default(),
            )?;
            for (row, part) in output.chunks_exact_mut(width).zip(self.head.chunks_exact(depth)) {
                row[start..start + depth].copy_from_slice(part);
            }
        }
        Ok(())
    }
}

fn matrix<T>(values: &[T], shape: [usize; 2], strides: [usize; 2]) -> Result<Matrix<'_, T>, Cause> {
    Ok(NdTensorView::from_slice_with_strides(shape, values, strides)?)
}

/// Turns sums of products of bytes into a layer's output. As a `SimdOp`, it is compiled for each instruction set.
struct Rescale<'a> {
    sums: &'a [i32],
    layer: &'a Linear<'a>,
    input: &'a Input,
    output: &'a mut [f32],
}

impl SimdOp for Rescale<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let Linear { weights, bias, .. } = self.layer;
        let rows = self.output.chunks_exact_mut(bias.len()).zip(self.sums.chunks_exact(bias.len()));
        for ((output, sums), input_scale) in rows.zip(&self.input.scales) {
            for (((output, sum), scale), bias) in output.iter_mut().zip(sums).zip(weights.scales).zip(*bias) {
                *output = *sum as f32 * input_scale * scale + bias;
            }
        }
    }
}
