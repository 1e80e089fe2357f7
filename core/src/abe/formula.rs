//! A policy as a tree of AND and OR gates, with its negations pushed to the leaves.
//!
//! A tree can be over a thousand levels deep, so nothing here recurses.

use std::collections::HashMap;

use zeroize::Zeroizing;

use super::BK_LABEL;
use super::hashes::value_hash;
use super::matrix::{Secret, random_column};
use super::wire::{Parsed, Reader, Writer, read_all, require};
use crate::Result;
use crate::engine::pairing::{Element, Scalar};
use crate::sys::random::Random;

const GATE_LEN: usize = 7;
const NOT_A_TREE: &str = "its gates do not form a tree";

pub(super) struct Leaf {
    pub(super) label: Vec<u8>,
    pub(super) text: Vec<u8>,
    /// The hash of `text`, which is all that the mathematics enforces.
    pub(super) value: Scalar,
    pub(super) positive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Or,
}

/// An index into the leaves or into the gates.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Leaf(usize),
    Gate(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub(super) operator: Operator,
    pub(super) inputs: [Node; 2],
}

pub(super) struct Formula {
    pub(super) leaves: Vec<Leaf>,
    /// Each gate comes after its inputs.
    pub(super) gates: Vec<Gate>,
    /// For each leaf, the number of earlier leaves with its label.
    pub(super) slots: Vec<usize>,
}

impl Leaf {
    pub(super) fn new(label: Vec<u8>, text: Vec<u8>, positive: bool) -> Self {
        Self {
            value: value_hash(&text),
            label,
            text,
            positive,
        }
    }

    /// The length of the leaf's field, with its own length.
    fn encoded_len(&self) -> usize {
        2 + (2 + self.label.len()) + (2 + self.text.len()) + (2 + Scalar::LEN) + 1
    }

    /// What the leaf adds to an encoded formula, where each leaf but one brings a gate.
    pub(super) fn weight(&self) -> usize {
        self.encoded_len() + GATE_LEN
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        let (label, text, value) = (reader.field()?, reader.field()?, reader.field()?);
        require(label != BK_LABEL, "its policy uses the reserved label")?;
        let leaf = Self::new(label.to_vec(), text.to_vec(), reader.flag()?);
        require(
            Scalar::decode(value) == Some(leaf.value),
            "its policy shows one value and enforces another",
        )?;
        Ok(leaf)
    }
}

impl Formula {
    pub(super) fn new(leaves: Vec<Leaf>, gates: Vec<Gate>) -> Self {
        let mut counts = HashMap::with_capacity(leaves.len());
        let slots = leaves
            .iter()
            .map(|leaf| {
                *counts
                    .entry(&leaf.label)
                    .and_modify(|slot| *slot += 1)
                    .or_insert(0)
            })
            .collect();
        Self {
            leaves,
            gates,
            slots,
        }
    }

    pub(super) fn root(&self) -> Node {
        self.gates
            .len()
            .checked_sub(1)
            .map_or(Node::Leaf(0), Node::Gate)
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.iter().max().map_or(0, |last| last + 1)
    }

    /// Numbers the nodes: first the leaves, then the gates.
    fn wire(&self, node: Node) -> usize {
        match node {
            Node::Leaf(index) => index,
            Node::Gate(index) => self.leaves.len() + index,
        }
    }

    /// The cheapest leaves to decrypt with, if the attributes satisfy the formula: both inputs
    /// of each AND and one of each OR. `value_of` looks up a label.
    pub(super) fn select<'a>(
        &self,
        value_of: impl Fn(&[u8]) -> Option<&'a Scalar>,
    ) -> Option<Vec<usize>> {
        // In units of a positive leaf. A further slot takes four more pairings.
        const NEGATED_COST: usize = 8;
        const SLOT_COST: usize = 7;

        let mut costs = Vec::with_capacity(self.leaves.len() + self.gates.len());
        for (leaf, &slot) in self.leaves.iter().zip(&self.slots) {
            let holds =
                value_of(&leaf.label).is_some_and(|held| (*held == leaf.value) == leaf.positive);
            let cost = if leaf.positive { 1 } else { NEGATED_COST };
            costs.push(holds.then_some(cost + slot.min(1) * SLOT_COST));
        }
        for gate in &self.gates {
            let [left, right] = gate.inputs.map(|input| costs[self.wire(input)]);
            costs.push(match gate.operator {
                Operator::And => left.zip(right).map(|(left, right)| left + right),
                Operator::Or => left.into_iter().chain(right).min(),
            });
        }

        let cost = |node| costs[self.wire(node)];
        cost(self.root())?;
        let mut selection = Vec::new();
        let mut pending = vec![self.root()];
        while let Some(node) = pending.pop() {
            match node {
                Node::Leaf(index) => selection.push(index),
                Node::Gate(index) => {
                    let Gate {
                        operator,
                        inputs: [left, right],
                    } = self.gates[index];
                    match operator {
                        Operator::And => pending.extend([left, right]),
                        Operator::Or if cost(left) == cost(node) => pending.push(left),
                        Operator::Or => pending.push(right),
                    }
                }
            }
        }
        Some(selection)
    }

    /// Shares `secret` under (Boneh-Katz leaf AND formula). There is one share for each leaf, and
    /// last one for the added leaf; those of any selection and that one sum to `secret`.
    pub(super) fn share(
        &self,
        secret: &[Scalar; 2],
        random: &mut dyn Random,
    ) -> Result<Zeroizing<Vec<[Scalar; 2]>>> {
        let mut outer = split(secret, random)?;
        // CIRCL makes a lone leaf the first input of the added gate, and any other root the second.
        if self.gates.is_empty() {
            outer.reverse();
        }
        let [added, root] = outer;
        // Every node starts with the root's share, and all but the root are then overwritten.
        let mut shares = Zeroizing::new(vec![*root; self.leaves.len() + self.gates.len() + 1]);
        for index in self.gates_by_level().into_iter().rev() {
            let Gate { operator, inputs } = self.gates[index];
            let share = Zeroizing::new(shares[self.wire(Node::Gate(index))]);
            let parts = match operator {
                Operator::And => split(&share, random)?,
                Operator::Or => [share.clone(), share],
            };
            for (input, part) in inputs.into_iter().zip(parts) {
                shares[self.wire(input)] = *part;
            }
        }
        shares.truncate(self.leaves.len());
        shares.push(*added);
        Ok(shares)
    }

    /// The gates, breadth first from the leaves. Any order with inputs first would be as secure;
    /// this one spends random bytes as CIRCL does, so that seeded ciphertexts can be compared.
    fn gates_by_level(&self) -> Vec<usize> {
        let mut parents = vec![None; self.gates.len()];
        let mut waiting = vec![0; self.gates.len()];
        for (index, gate) in self.gates.iter().enumerate() {
            for input in gate.inputs {
                if let Node::Gate(child) = input {
                    parents[child] = Some(index);
                    waiting[index] += 1;
                }
            }
        }
        let mut order: Vec<_> = (0..self.gates.len())
            .filter(|&index| waiting[index] == 0)
            .collect();
        for position in 0..self.gates.len() {
            if let Some(parent) = parents[order[position]] {
                waiting[parent] -= 1;
                if waiting[parent] == 0 {
                    order.push(parent);
                }
            }
        }
        order
    }

    /// The encoded length of a formula whose leaves have this total [`Leaf::weight`].
    pub(super) fn len_for_weight(weight: usize) -> usize {
        2 + 2 + 2 + weight - GATE_LEN
    }

    pub(super) fn encoded_len(&self) -> usize {
        Self::len_for_weight(self.leaves.iter().map(Leaf::weight).sum())
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.u16(2 + self.gates.len() * GATE_LEN);
        writer.u16(self.gates.len());
        for (index, gate) in self.gates.iter().enumerate() {
            writer.flag(gate.operator == Operator::Or);
            for node in [gate.inputs[0], gate.inputs[1], Node::Gate(index)] {
                writer.u16(self.wire(node));
            }
        }
        writer.u16(self.leaves.len());
        for leaf in &self.leaves {
            writer.u16(leaf.encoded_len() - 2);
            writer.field(&leaf.label);
            writer.field(&leaf.text);
            writer.u16(Scalar::LEN);
            writer.element(&leaf.value);
            writer.flag(leaf.positive);
        }
    }

    pub(super) fn read(reader: &mut Reader) -> Parsed<Self> {
        let gates = read_all(reader.field()?, read_gates)?;
        let count = reader.u16()?;
        require(
            count == gates.len() + 1,
            "its policy has the wrong number of leaves",
        )?;
        let leaves = reader.list(count, |reader| read_all(reader.field()?, Leaf::read))?;
        Ok(Self::new(leaves, gates))
    }
}

/// Two columns that sum to `secret`, and each alone say nothing of it.
fn split(secret: &[Scalar; 2], random: &mut dyn Random) -> Result<[Secret<2>; 2]> {
    let first = random_column(random)?;
    let second = Zeroizing::new([secret[0] - first[0], secret[1] - first[1]]);
    Ok([first, second])
}

/// Reads gate records in any order and numbering, and returns the gates with inputs first.
fn read_gates(reader: &mut Reader) -> Parsed<Vec<Gate>> {
    let count = reader.u16()?;
    let records = reader.list(count, |reader| {
        let operator = if reader.flag()? {
            Operator::Or
        } else {
            Operator::And
        };
        Ok((operator, [reader.u16()?, reader.u16()?], reader.u16()?))
    })?;
    let root = 2 * count;
    let mut sources = vec![None; root + 1];
    let mut used = vec![false; root];
    for (operator, inputs, output) in records {
        require((count + 1..=root).contains(&output), NOT_A_TREE)?;
        require(
            sources[output].replace((operator, inputs)).is_none(),
            NOT_A_TREE,
        )?;
        for input in inputs {
            require(used.get(input) == Some(&false), NOT_A_TREE)?;
            used[input] = true;
        }
    }

    // No wire feeds two gates and the root feeds none, so this walk meets no gate twice. It
    // numbers the gates downwards as it finds them, and misses exactly those on or below a cycle.
    let mut found: Vec<_> = sources[root].into_iter().collect();
    let mut gates = Vec::with_capacity(count);
    while let Some(&(operator, inputs)) = found.get(gates.len()) {
        let inputs = inputs.map(|wire| match sources[wire] {
            None => Node::Leaf(wire),
            Some(source) => {
                found.push(source);
                Node::Gate(count - found.len())
            }
        });
        gates.push(Gate { operator, inputs });
    }
    require(gates.len() == count, NOT_A_TREE)?;
    gates.reverse();
    Ok(gates)
}
