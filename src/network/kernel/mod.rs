//! Vector arithmetic that gives the same bits on every instruction set.
//!
//! Vectors are always 64 bytes, whatever the registers are, so sums have one order. There is no fused
//! multiply-add and no hardware approximation. Algorithms are written once, in safe code, as [`Work`] over
//! [`Simd`], and must be `#[inline(always)]` to be compiled with the kernel's instructions.

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod arm;
mod portable;
#[allow(unsafe_code)]
mod prefetch;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
mod quarters;
#[cfg(target_feature = "simd128")]
// It shares a macro with NEON, whose intrinsics are unsafe.
#[allow(unsafe_code, unused_unsafe)]
mod wasm;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::support::text::excerpt;
pub(crate) use portable::Portable;
pub(crate) use prefetch::prefetch;

/// How many floats or ints a vector holds.
pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Floats(pub [f32; LANES]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Ints(pub [i32; LANES]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Shorts(pub [i16; 2 * LANES]);

/// A 16-bit sum of this size is 1.
pub(crate) const SHORT_ONE: i16 = 512;

/// What [`Simd::square_clipped_shorts`] makes of [`SHORT_ONE`].
pub(crate) const SQUARED_SHORT_ONE: f32 = 4096.0;

/// Lane-by-lane operations. Integer arithmetic wraps.
pub(crate) trait Simd: Copy {
    fn splat(self, value: f32) -> Floats;
    fn add(self, a: Floats, b: Floats) -> Floats;
    #[cfg(feature = "train")]
    fn sub(self, a: Floats, b: Floats) -> Floats;
    fn mul(self, a: Floats, b: Floats) -> Floats;
    fn div(self, a: Floats, b: Floats) -> Floats;
    fn min(self, a: Floats, b: Floats) -> Floats;
    fn max(self, a: Floats, b: Floats) -> Floats;
    #[cfg(feature = "train")]
    fn sqrt(self, a: Floats) -> Floats;
    /// `value` where `a < b`, and 0 elsewhere.
    #[cfg(feature = "train")]
    fn where_less(self, a: Floats, b: Floats, value: Floats) -> Floats;
    /// Adds the upper half of the lanes to the lower, until one is left.
    fn sum(self, a: Floats) -> f32;

    fn splat_int(self, value: i32) -> Ints;
    fn add_ints(self, a: Ints, b: Ints) -> Ints;
    fn sub_ints(self, a: Ints, b: Ints) -> Ints;
    fn to_floats(self, a: Ints) -> Floats;

    fn add_shorts(self, a: Shorts, b: Shorts) -> Shorts;
    fn sub_shorts(self, a: Shorts, b: Shorts) -> Shorts;
    /// Clamps to `0..=SHORT_ONE`, squares, and divides by 64, rounding down.
    fn square_clipped_shorts(self, a: Shorts) -> Shorts;
    /// Multiplies, and adds each two neighbouring products.
    fn dot_pairs(self, a: Shorts, b: Shorts) -> Ints;

    /// Adds a quarter of `b`, rounded down. Unlike the other sums it saturates.
    #[inline(always)]
    fn add_quarters(self, mut a: Shorts, b: Shorts) -> Shorts {
        a.0.iter_mut().zip(b.0).for_each(|(a, b)| *a = a.saturating_add(b >> 2));
        a
    }

    /// The entries of `table` at `places`. A place outside it reads the last entry.
    #[inline(always)]
    fn gather(self, table: &[f32], places: Ints) -> Floats {
        let last = last_place(table);
        let mut entries = Floats::default();
        for (entry, place) in entries.0.iter_mut().zip(places.0) {
            *entry = table[(place as u32).min(last as u32) as usize];
        }
        entries
    }

    /// [`hash`] of each lane.
    #[cfg(feature = "train")]
    #[inline(always)]
    fn hash(self, mut a: Ints, key: u32) -> Ints {
        a.0.iter_mut().for_each(|lane| *lane = hash(*lane as u32, key));
        a
    }

    /// `a * b + c`, rounded twice.
    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn clamp(self, a: Floats, low: f32, high: f32) -> Floats {
        self.min(self.max(a, self.splat(low)), self.splat(high))
    }

    #[inline(always)]
    fn square_clipped(self, a: Floats) -> Floats {
        let clipped = self.clamp(a, 0.0, 1.0);
        self.mul(clipped, clipped)
    }

    /// Lambert's continued fraction to nine terms: within 1e-5, and exactly 1 in size beyond 6.5.
    #[inline(always)]
    fn tanh(self, a: Floats) -> Floats {
        let x = self.clamp(a, -6.5, 6.5);
        let square = self.mul(x, x);
        let mut above = self.splat(1.0);
        let mut below = self.splat(45.0);
        for (up, down) in
            [(990.0, 13860.0), (135135.0, 945945.0), (4729725.0, 16216200.0), (34459425.0, 34459425.0)]
        {
            above = self.mul_add(above, square, self.splat(up));
            below = self.mul_add(below, square, self.splat(down));
        }
        self.clamp(self.div(self.mul(above, x), below), -1.0, 1.0)
    }

    #[inline(always)]
    fn dot(self, a: &[Floats], b: &[Floats]) -> f32 {
        let mut sums = self.splat(0.0);
        for (&a, &b) in a.iter().zip(b) {
            sums = self.mul_add(a, b, sums);
        }
        self.sum(sums)
    }

    /// `sums += terms`
    #[cfg(feature = "train")]
    #[inline(always)]
    fn add_all(self, sums: &mut [Floats], terms: &[Floats]) {
        for (sum, &term) in sums.iter_mut().zip(terms) {
            *sum = self.add(*sum, term);
        }
    }

    /// `sums += factor * terms`
    #[cfg(feature = "train")]
    #[inline(always)]
    fn add_scaled(self, sums: &mut [Floats], factor: f32, terms: &[Floats]) {
        let factor = self.splat(factor);
        for (sum, &term) in sums.iter_mut().zip(terms) {
            *sum = self.mul_add(factor, term, *sum);
        }
    }
}

#[cfg(feature = "train")]
const HASH_FACTORS: [u32; 2] = [0x9E37_79B1, 0x85EB_CA6B];

/// A multiply-xorshift hash, to a signed 16-bit number.
#[cfg(feature = "train")]
#[inline(always)]
pub(crate) fn hash(value: u32, key: u32) -> i32 {
    let mixed = (value ^ key).wrapping_mul(HASH_FACTORS[0]);
    (mixed ^ mixed >> 15).wrapping_mul(HASH_FACTORS[1]) as i32 >> 16
}

/// Panics on a table that is empty, or too long for 32-bit places.
#[inline(always)]
fn last_place(table: &[f32]) -> i32 {
    i32::try_from(table.len().wrapping_sub(1)).expect("a table has 1 to 2^31 entries")
}

/// A computation that any kernel can run.
pub(crate) trait Work {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// Runs plain code that the compiler turns into the active kernel's instructions, as far as it is `#[inline(always)]`.
#[cfg(any(feature = "cli", feature = "checkerboard"))]
#[inline]
pub(crate) fn vectorised<T>(code: impl FnOnce() -> T) -> T {
    struct Plain<F>(F);

    impl<T, F: FnOnce() -> T> Work for Plain<F> {
        type Output = T;

        #[inline(always)]
        fn run<S: Simd>(self, _: S) -> T {
            (self.0)()
        }
    }
    Kernel::active().run(Plain(code))
}

#[derive(Debug, thiserror::Error)]
#[error("CROWNHEAD_SIMD is '{name}', but this CPU's kernels are: {known}")]
pub(crate) struct UnknownKernel {
    name: String,
    known: String,
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon(arm::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(wasm::Simd128),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Kernel {
    /// From slowest to fastest.
    pub fn available() -> Vec<Kernel> {
        let kernels = [
            Some(Kernel::Portable),
            #[cfg(target_arch = "aarch64")]
            arm::Neon::detect().map(Kernel::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Kernel::Simd128(wasm::Simd128)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Kernel::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Kernel::Avx512),
        ];
        kernels.into_iter().flatten().collect()
    }

    /// The kernel that `CROWNHEAD_SIMD` names, or else the fastest.
    pub fn requested() -> Result<Kernel, UnknownKernel> {
        let kernels = Kernel::available();
        let name = std::env::var_os("CROWNHEAD_SIMD").unwrap_or_default();
        let name = name.to_string_lossy().trim().to_ascii_lowercase();
        kernels.iter().copied().rfind(|kernel| name.is_empty() || kernel.name() == name).ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
            UnknownKernel { name: excerpt(&name), known: names.join(", ") }
        })
    }

    /// The kernel in use. The command line refuses a bad request; the library runs the portable kernel.
    pub fn active() -> Kernel {
        static ACTIVE: LazyLock<Kernel> = LazyLock::new(|| Kernel::requested().unwrap_or(Kernel::Portable));
        *ACTIVE
    }

    pub fn name(self) -> &'static str {
        match self {
            Kernel::Portable => "scalar",
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Kernel::Simd128(_) => "simd128",
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(_) => "avx512",
        }
    }

    #[inline]
    pub fn run<W: Work>(self, work: W) -> W::Output {
        match self {
            Kernel::Portable => Portable.run(work),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon(simd) => simd.run(work),
            #[cfg(target_feature = "simd128")]
            Kernel::Simd128(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(simd) => simd.run(work),
        }
    }
}
