//! The challenge c, drawn from the signature's hash.

use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};

use super::lanes::N;

/// Algorithm 29, SampleInBall: tau coefficients are 1 or -1, and the others 0.
pub(super) fn sample_in_ball(tau: usize, c_tilde: &[u8]) -> [i8; N] {
    let mut stream = Shake256::default().chain(c_tilde).finalize_xof();
    let (mut block, mut used) = ([0; 136], 8);
    stream.read(&mut block);
    let mut signs = u64::from_le_bytes(block.as_chunks().0[0]);

    let (mut c, mut i) = ([0; N], N - tau);
    while i < N {
        if used == block.len() {
            stream.read(&mut block);
            used = 0;
        }
        let j = usize::from(block[used]);
        used += 1;
        if j <= i {
            c[i] = c[j];
            c[j] = 1 - 2 * (signs & 1) as i8;
            signs >>= 1;
            i += 1;
        }
    }
    c
}
