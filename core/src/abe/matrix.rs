//! Small matrices of scalars and points. A matrix is an array of rows; a column is a plain array.

use std::array::from_fn;
use std::ops::Add;

use zeroize::Zeroizing;

use crate::Result;
use crate::engine::pairing::{Scalar, Scale};
use crate::sys::random::{self, Random};

/// A column of secret scalars.
pub(super) type Secret<const N: usize> = Zeroizing<[Scalar; N]>;

pub(super) fn random_column<const N: usize>(random: &mut dyn Random) -> Result<Secret<N>> {
    let mut column = Zeroizing::new([Scalar::default(); N]);
    for entry in column.iter_mut() {
        *entry = loop {
            if let Some(scalar) = Scalar::from_draw(&*random::draw(random)?) {
                break scalar;
            }
        };
    }
    Ok(column)
}

pub(super) fn random_rows<const R: usize, const C: usize>(
    random: &mut dyn Random,
) -> Result<Zeroizing<[[Scalar; C]; R]>> {
    let mut rows = Zeroizing::new([[Scalar::default(); C]; R]);
    for row in rows.iter_mut() {
        *row = *random_column(random)?;
    }
    Ok(rows)
}

pub(super) fn add<T: Copy + Add<Output = T>, const N: usize>(a: &[T; N], b: &[T; N]) -> [T; N] {
    from_fn(|index| a[index] + b[index])
}

pub(super) fn scale<T: Scale, const N: usize>(column: &[T; N], factor: &Scalar) -> [T::Output; N] {
    column.each_ref().map(|entry| entry.scale(factor))
}

/// The product of a matrix and a column of scalars.
pub(super) fn times<T: Scale, const R: usize, const C: usize>(
    matrix: &[[T; C]; R],
    column: &[Scalar; C],
) -> [T::Output; R] {
    matrix.each_ref().map(|row| {
        let terms = row.iter().zip(column);
        terms.fold(T::Output::default(), |sum, (entry, factor)| {
            sum + entry.scale(factor)
        })
    })
}

/// The product of two matrices of scalars.
pub(super) fn product<const R: usize, const N: usize, const C: usize>(
    left: &[[Scalar; N]; R],
    right: &[[Scalar; C]; N],
) -> [[Scalar; C]; R] {
    let columns = Zeroizing::new(transpose(right));
    left.each_ref().map(|row| times(&columns, row))
}

pub(super) fn transpose<T: Copy, const R: usize, const C: usize>(
    matrix: &[[T; C]; R],
) -> [[T; R]; C] {
    from_fn(|column| from_fn(|row| matrix[row][column]))
}

/// The inverse of the transpose, if there is one. Cofactors need no pivot, and so no branch.
pub(super) fn inverse_transpose(matrix: &[[Scalar; 4]; 4]) -> Option<[[Scalar; 4]; 4]> {
    let cofactors: Zeroizing<[[Scalar; 4]; 4]> = Zeroizing::new(from_fn(|row| {
        from_fn(|column| cofactor(matrix, row, column))
    }));
    let [determinant] = times(&[matrix[0]], &cofactors[0]);
    let inverse = determinant.inverse();
    (determinant != Scalar::default()).then(|| cofactors.map(|row| scale(&row, &inverse)))
}

fn cofactor(matrix: &[[Scalar; 4]; 4], row: usize, column: usize) -> Scalar {
    // Taking the other three rows and columns in cyclic order is an even permutation of them.
    let at = |i: usize, j: usize| matrix[(row + 1 + i) % 4][(column + 1 + j % 3) % 4];
    let minor = (0..3).fold(Scalar::default(), |sum, j| {
        sum + at(0, j) * (at(1, j + 1) * at(2, j + 2) - at(1, j + 2) * at(2, j + 1))
    });
    if (row + column).is_multiple_of(2) {
        minor
    } else {
        -minor
    }
}
