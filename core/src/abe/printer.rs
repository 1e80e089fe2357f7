//! From a formula to text that parses to the same formula.

use super::formula::{Formula, Gate, Node, Operator};
use super::lexer::is_bare;
use super::parser::MAX_DEPTH;
use crate::{ErrorKind, Result};

/// Puts every gate in parentheses, as CIRCL does. Where that would nest too deeply to be parsed,
/// as in a chain of 65 leaves, it keeps only the parentheses that the tree needs.
pub(super) fn print(formula: &Formula) -> Result<String> {
    render(formula, true)
        .or_else(|| render(formula, false))
        .ok_or_else(|| {
            ErrorKind::LimitExceeded.with(format!(
                "with 'not' moved to its leaves, the policy nests more than {MAX_DEPTH} deep"
            ))
        })
}

enum Step {
    Text(&'static str),
    Node {
        node: Node,
        depth: usize,
        enclose: bool,
    },
}

fn render(formula: &Formula, enclose_all: bool) -> Option<String> {
    let mut text = String::new();
    let mut steps = vec![Step::Node {
        node: formula.root(),
        depth: 0,
        enclose: enclose_all,
    }];
    while let Some(step) = steps.pop() {
        match step {
            Step::Text(piece) => text.push_str(piece),
            Step::Node {
                node: Node::Leaf(index),
                depth,
                ..
            } => {
                let leaf = &formula.leaves[index];
                if depth + usize::from(!leaf.positive) > MAX_DEPTH {
                    return None;
                }
                if !leaf.positive {
                    text.push_str("not ");
                }
                push_name(&mut text, &leaf.label);
                text.push(':');
                push_name(&mut text, &leaf.text);
            }
            Step::Node {
                node: Node::Gate(index),
                depth,
                enclose,
            } => {
                let Gate {
                    operator,
                    inputs: [left, right],
                } = formula.gates[index];
                if enclose {
                    text.push('(');
                    steps.push(Step::Text(")"));
                }
                let depth = depth + usize::from(enclose);
                let operand = |node, on_right| {
                    let needed = matches!(node, Node::Gate(inner)
                        if needs_parentheses(operator, formula.gates[inner].operator, on_right));
                    Step::Node {
                        node,
                        depth,
                        enclose: enclose_all || needed,
                    }
                };
                let word = if operator == Operator::And {
                    " and "
                } else {
                    " or "
                };
                steps.extend([operand(right, true), Step::Text(word), operand(left, false)]);
            }
        }
    }
    Some(text)
}

/// AND binds tighter than OR, and both group from the left.
fn needs_parentheses(outer: Operator, inner: Operator, on_right: bool) -> bool {
    if outer == inner {
        on_right
    } else {
        inner == Operator::Or
    }
}

/// A ciphertext's author chooses its names, so none may end its quotes or steer a terminal.
fn push_name(text: &mut String, name: &[u8]) {
    let quote = if is_bare(name) { "" } else { "\"" };
    text.push_str(quote);
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => text.extend(['\\', character]),
                _ if is_visible(character) => text.push(character),
                _ => push_escaped(text, character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        push_escaped(text, chunk.invalid());
    }
    text.push_str(quote);
}

/// The standard library escapes what is not printable: controls, direction marks and the like.
fn is_visible(character: char) -> bool {
    character == '\'' || character.escape_debug().len() == 1
}

fn push_escaped(text: &mut String, bytes: &[u8]) {
    text.extend(bytes.iter().map(|byte| format!("\\x{byte:02x}")));
}
