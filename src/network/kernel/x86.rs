//! The AVX2 and AVX-512 kernels.
//!
//! SAFETY, for the whole file: a value of [`Avx2`] or [`Avx512`] exists only once `detect` has found its
//! instructions, and every intrinsic is reached through such a value. Only the gathers touch memory, and they
//! first clamp their places, as unsigned numbers, to the last of the table.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Floats, Ints, SHORT_ONE, Shorts, Simd, Work, last_place};

macro_rules! instruction_set {
    ($name:ident: $($feature:tt),*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<$name> {
                ($(is_x86_feature_detected!($feature))&&*).then_some($name(()))
            }

            #[inline]
            pub(super) fn run<W: Work>(self, work: W) -> W::Output {
                $(#[target_feature(enable = $feature)])*
                fn enabled<W: Work>(simd: $name, work: W) -> W::Output {
                    work.run(simd)
                }
                unsafe { enabled(self, work) }
            }
        }
    };
}

instruction_set!(Avx2: "avx2", "bmi1", "popcnt");
instruction_set!(Avx512: "avx512f", "avx512bw", "avx512dq", "bmi1", "popcnt");

/// Methods that apply one expression to each 256-bit half.
macro_rules! in_halves {
    ($($(#[$attribute:meta])* $name:ident($($input:ident: $vector:ident),*) -> $output:ident, $register:ty: $body:expr;)*) => {$(
        $(#[$attribute])*
        #[inline(always)]
        fn $name(self, $($input: $vector),*) -> $output {
            $(let $input: [$register; 2] = cast($input);)*
            let low = { $(let $input = $input[0];)* unsafe { $body } };
            let high = { $(let $input = $input[1];)* unsafe { $body } };
            cast([low, high])
        }
    )*};
}

/// Methods that apply one expression to a whole vector.
macro_rules! in_one {
    ($($(#[$attribute:meta])* $name:ident($($input:ident: $vector:ident),*) -> $output:ident: $body:expr;)*) => {$(
        $(#[$attribute])*
        #[inline(always)]
        fn $name(self, $($input: $vector),*) -> $output {
            $(let $input = cast($input);)*
            cast(unsafe { $body })
        }
    )*};
}

#[inline(always)]
unsafe fn sum_halves(low: __m256, high: __m256) -> f32 {
    unsafe {
        let eight = _mm256_add_ps(low, high);
        let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
        let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
        _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
    }
}

impl Simd for Avx2 {
    in_halves! {
        add(a: Floats, b: Floats) -> Floats, __m256: _mm256_add_ps(a, b);
        #[cfg(feature = "train")]
        sub(a: Floats, b: Floats) -> Floats, __m256: _mm256_sub_ps(a, b);
        mul(a: Floats, b: Floats) -> Floats, __m256: _mm256_mul_ps(a, b);
        div(a: Floats, b: Floats) -> Floats, __m256: _mm256_div_ps(a, b);
        min(a: Floats, b: Floats) -> Floats, __m256: _mm256_min_ps(a, b);
        max(a: Floats, b: Floats) -> Floats, __m256: _mm256_max_ps(a, b);
        #[cfg(feature = "train")]
        sqrt(a: Floats) -> Floats, __m256: _mm256_sqrt_ps(a);
        #[cfg(feature = "train")]
        where_less(a: Floats, b: Floats, value: Floats) -> Floats, __m256:
            _mm256_and_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b), value);
        add_ints(a: Ints, b: Ints) -> Ints, __m256i: _mm256_add_epi32(a, b);
        sub_ints(a: Ints, b: Ints) -> Ints, __m256i: _mm256_sub_epi32(a, b);
        to_floats(a: Ints) -> Floats, __m256i: _mm256_cvtepi32_ps(a);
        add_shorts(a: Shorts, b: Shorts) -> Shorts, __m256i: _mm256_add_epi16(a, b);
        sub_shorts(a: Shorts, b: Shorts) -> Shorts, __m256i: _mm256_sub_epi16(a, b);
        add_quarters(a: Shorts, b: Shorts) -> Shorts, __m256i: _mm256_adds_epi16(a, _mm256_srai_epi16::<2>(b));
        dot_pairs(a: Shorts, b: Shorts) -> Ints, __m256i: _mm256_madd_epi16(a, b);
        square_clipped_shorts(a: Shorts) -> Shorts, __m256i: {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(a, _mm256_setzero_si256()), _mm256_set1_epi16(SHORT_ONE));
            let widened = _mm256_slli_epi16::<5>(clipped);
            _mm256_mulhi_epi16(widened, widened)
        };
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Floats {
        cast([unsafe { _mm256_set1_ps(value) }; 2])
    }

    #[inline(always)]
    fn splat_int(self, value: i32) -> Ints {
        cast([unsafe { _mm256_set1_epi32(value) }; 2])
    }

    #[inline(always)]
    fn sum(self, a: Floats) -> f32 {
        let [low, high]: [__m256; 2] = cast(a);
        unsafe { sum_halves(low, high) }
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn hash(self, a: Ints, key: u32) -> Ints {
        let mut halves: [__m256i; 2] = cast(a);
        let [first, second] = super::HASH_FACTORS;
        for half in &mut halves {
            unsafe {
                let keyed = _mm256_xor_si256(*half, _mm256_set1_epi32(key as i32));
                let mixed = _mm256_mullo_epi32(keyed, _mm256_set1_epi32(first as i32));
                let mixed = _mm256_xor_si256(mixed, _mm256_srli_epi32::<15>(mixed));
                *half = _mm256_srai_epi32::<16>(_mm256_mullo_epi32(mixed, _mm256_set1_epi32(second as i32)));
            }
        }
        cast(halves)
    }

    #[inline(always)]
    fn gather(self, table: &[f32], places: Ints) -> Floats {
        let [low, high]: [__m256i; 2] = cast(places);
        unsafe {
            let last = _mm256_set1_epi32(last_place(table));
            let (low, high) = (_mm256_min_epu32(low, last), _mm256_min_epu32(high, last));
            cast([
                _mm256_i32gather_ps::<4>(table.as_ptr(), low),
                _mm256_i32gather_ps::<4>(table.as_ptr(), high),
            ])
        }
    }
}

impl Simd for Avx512 {
    in_one! {
        splat(value: f32) -> Floats: _mm512_set1_ps(value);
        add(a: Floats, b: Floats) -> Floats: _mm512_add_ps(a, b);
        #[cfg(feature = "train")]
        sub(a: Floats, b: Floats) -> Floats: _mm512_sub_ps(a, b);
        mul(a: Floats, b: Floats) -> Floats: _mm512_mul_ps(a, b);
        div(a: Floats, b: Floats) -> Floats: _mm512_div_ps(a, b);
        min(a: Floats, b: Floats) -> Floats: _mm512_min_ps(a, b);
        max(a: Floats, b: Floats) -> Floats: _mm512_max_ps(a, b);
        #[cfg(feature = "train")]
        sqrt(a: Floats) -> Floats: _mm512_sqrt_ps(a);
        #[cfg(feature = "train")]
        where_less(a: Floats, b: Floats, value: Floats) -> Floats:
            _mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b), value);
        sum(a: Floats) -> f32: sum_halves(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps::<1>(a));
        splat_int(value: i32) -> Ints: _mm512_set1_epi32(value);
        add_ints(a: Ints, b: Ints) -> Ints: _mm512_add_epi32(a, b);
        sub_ints(a: Ints, b: Ints) -> Ints: _mm512_sub_epi32(a, b);
        to_floats(a: Ints) -> Floats: _mm512_cvtepi32_ps(a);
        add_shorts(a: Shorts, b: Shorts) -> Shorts: _mm512_add_epi16(a, b);
        sub_shorts(a: Shorts, b: Shorts) -> Shorts: _mm512_sub_epi16(a, b);
        add_quarters(a: Shorts, b: Shorts) -> Shorts: _mm512_adds_epi16(a, _mm512_srai_epi16::<2>(b));
        dot_pairs(a: Shorts, b: Shorts) -> Ints: _mm512_madd_epi16(a, b);
        square_clipped_shorts(a: Shorts) -> Shorts: {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(a, _mm512_setzero_si512()), _mm512_set1_epi16(SHORT_ONE));
            let widened = _mm512_slli_epi16::<5>(clipped);
            _mm512_mulhi_epi16(widened, widened)
        };
    }

    #[inline(always)]
    fn gather(self, table: &[f32], places: Ints) -> Floats {
        unsafe {
            let places = _mm512_min_epu32(cast(places), _mm512_set1_epi32(last_place(table)));
            cast(_mm512_i32gather_ps::<4>(places, table.as_ptr()))
        }
    }
}
