//! Written by lib/runtime/fit_maths.py. Polynomials are minimax fits, with the constant term first.

/// 64 zeros, then the bits of 2/pi.
pub const two_over_pi = [_]u32{
    0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
};

/// pi/2, with 63 bits after the point.
pub const quarter_turn_bits: u64 = 0xc90fdaa22168c234;

pub const single = struct {
    pub const turn_limit = 0x1p12;
    /// pi/2 as a sum. All parts but the last multiply exactly by up to `turn_limit`.
    pub const quarter_turn = [_]f32{
        0x1.92p0,
        0x1.fb4p-12,
        0x1.444p-24,
        0x1.68p-39,
        0x1.84698ap-48,
    };
    /// ln(2) as a sum. The first part multiplies exactly by any exponent.
    pub const ln_2 = [_]f32{
        0x1.62e4p-1,
        0x1.7f7d1cp-20,
    };
    /// log10(2), likewise.
    pub const log10_2 = [_]f32{
        0x1.344p-2,
        0x1.3509f8p-18,
    };
    /// sin(x) = x + x^3 P(x^2)
    pub const sin = [_]f32{
        -0x1.555546p-3,
        0x1.11074cp-7,
        -0x1.9947cap-13,
    };
    /// cos(x) = 1 - x^2/2 + x^4 P(x^2)
    pub const cos = [_]f32{
        0x1.55554ap-5,
        -0x1.6c0c76p-10,
        0x1.99fc28p-16,
    };
    /// e^x = 1 + x + x^2 P(x)
    pub const exp = [_]f32{
        0x1.fffffcp-2,
        0x1.55549p-3,
        0x1.5558f8p-5,
        0x1.123b04p-7,
        0x1.6a225ep-10,
    };
    /// 2^x = 1 + x P(x)
    pub const exp2 = [_]f32{
        0x1.62e43p-1,
        0x1.ebfbdcp-3,
        0x1.c6aee8p-5,
        0x1.3b2d4ep-7,
        0x1.5f3e52p-10,
        0x1.41fbaap-13,
    };
    /// ln(1 + x) = x + x^2 P(x)
    pub const log = [_]f32{
        -0x1.fffff8p-2,
        0x1.55555p-2,
        -0x1.000426p-2,
        0x1.99a3f4p-3,
        -0x1.54276cp-3,
        0x1.227192p-3,
        -0x1.0f3762p-3,
        0x1.0848a4p-3,
        -0x1.3830c2p-4,
    };
};

pub const double = struct {
    pub const turn_limit = 0x1p20;
    /// pi/2 as a sum. All parts but the last multiply exactly by up to `turn_limit`.
    pub const quarter_turn = [_]f64{
        0x1.921fb544p0,
        0x1.0b4611a6p-34,
        0x1.3198a2ep-69,
        0x1.b839a252049c1p-104,
    };
    /// ln(2) as a sum. The first part multiplies exactly by any exponent.
    pub const ln_2 = [_]f64{
        0x1.62e42fefa38p-1,
        0x1.ef35793c7673p-45,
    };
    /// log10(2), likewise.
    pub const log10_2 = [_]f64{
        0x1.34413509f78p-2,
        0x1.fef311f12b358p-46,
    };
    /// sin(x) = x + x^3 P(x^2)
    pub const sin = [_]f64{
        -0x1.5555555555549p-3,
        0x1.111111110f802p-7,
        -0x1.a01a019c01d3ep-13,
        0x1.71de35697a03p-19,
        -0x1.ae5e5aad8b277p-26,
        0x1.5d8f8bd918772p-33,
    };
    /// cos(x) = 1 - x^2/2 + x^4 P(x^2)
    pub const cos = [_]f64{
        0x1.555555555554bp-5,
        -0x1.6c16c16c150fbp-10,
        0x1.a01a019ca46ccp-16,
        -0x1.27e4f7ffea545p-22,
        0x1.1ee9e4d6d6acap-29,
        -0x1.8faad2f44684ap-37,
    };
    /// e^x = 1 + x + x^2 P(x)
    pub const exp = [_]f64{
        0x1.000000000000ap-1,
        0x1.55555555554f8p-3,
        0x1.5555555550755p-5,
        0x1.1111111128172p-7,
        0x1.6c16c1846fa2ap-10,
        0x1.a01a0128fcb85p-13,
        0x1.a0199944b8725p-16,
        0x1.71df2722e75dep-19,
        0x1.28ae341838c7fp-22,
        0x1.ad7e8403ef3fp-26,
    };
    /// 2^x = 1 + x P(x)
    pub const exp2 = [_]f64{
        0x1.62e42fefa39efp-1,
        0x1.ebfbdff82c5a4p-3,
        0x1.c6b08d7049fe8p-5,
        0x1.3b2ab6fba011ap-7,
        0x1.5d87fe78cd6d3p-10,
        0x1.4309130ed8d08p-13,
        0x1.ffcbfba97e823p-17,
        0x1.62bfc79d3e11ap-20,
        0x1.b5267ce60a31p-24,
        0x1.e61b4fbb13d26p-28,
        0x1.e79bad2ff5c35p-32,
    };
    /// ln(1 + x) = x + x^2 P(x)
    pub const log = [_]f64{
        -0x1p-1,
        0x1.5555555555571p-2,
        -0x1.ffffffffffd4bp-3,
        0x1.9999999994052p-3,
        -0x1.555555557344ep-3,
        0x1.24924927b2088p-3,
        -0x1.fffffff06a1ebp-4,
        0x1.c71c700bbe1f2p-4,
        -0x1.99999af1e23bep-4,
        0x1.745d5cd6b5271p-4,
        -0x1.5555738e54332p-4,
        0x1.3b0d30b0d5fd7p-4,
        -0x1.248936b430ab6p-4,
        0x1.116cf791593e1p-4,
        -0x1.00d2ee8411e0cp-4,
        0x1.dc766a5dd22fbp-5,
        -0x1.b421acaa1a6f9p-5,
        0x1.bbf3c5605db53p-5,
        -0x1.016e64eff8bf7p-4,
        0x1.d2e1890f638dcp-5,
        -0x1.8d06be7f7ffb3p-6,
    };
};
