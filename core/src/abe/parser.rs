//! From a policy's text to its formula.
//!
//! ```text
//! policy = any END
//! any    = all { "or" all }
//! all    = term { "and" term }
//! term   = "not" term | "(" any ")" | name ":" name
//! ```

use super::BK_LABEL;
use super::formula::{Formula, Gate, Leaf, Node, Operator};
use super::lexer::{Lexer, Token};
use super::wire::MAX_FIELD_LEN;
use crate::{Error, ErrorKind, Result};

/// The most parentheses and `not`s around any point of a policy.
pub(super) const MAX_DEPTH: usize = 63;

pub(super) fn parse(text: &str) -> Result<Formula> {
    let mut lexer = Lexer::new(text);
    let (offset, token) = lexer.next()?;
    let mut parser = Parser {
        lexer,
        offset,
        token,
        leaves: Vec::new(),
        gates: Vec::new(),
        weight: 0,
    };
    parser.any(Scope {
        depth: 0,
        negated: false,
    })?;
    // Stopping short of the end would enforce a weaker policy than the one written.
    match parser.token {
        Token::End => Ok(Formula::new(parser.leaves, parser.gates)),
        Token::Close => Err(parser
            .lexer
            .invalid(parser.offset, "this ')' has no matching '('")),
        _ => Err(parser.expected("'and', 'or' or the end of the policy")),
    }
}

#[derive(Clone, Copy)]
struct Scope {
    depth: usize,
    /// Under an odd number of `not`s.
    negated: bool,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// Where `token` starts.
    offset: usize,
    token: Token<'a>,
    leaves: Vec<Leaf>,
    gates: Vec<Gate>,
    weight: usize,
}

impl Parser<'_> {
    fn any(&mut self, scope: Scope) -> Result<Node> {
        let operator = if scope.negated {
            Operator::And
        } else {
            Operator::Or
        };
        self.chain("or", operator, |parser| parser.all(scope))
    }

    fn all(&mut self, scope: Scope) -> Result<Node> {
        let operator = if scope.negated {
            Operator::Or
        } else {
            Operator::And
        };
        self.chain("and", operator, |parser| parser.term(scope))
    }

    fn chain(
        &mut self,
        keyword: &str,
        operator: Operator,
        operand: impl Fn(&mut Self) -> Result<Node>,
    ) -> Result<Node> {
        let mut node = operand(self)?;
        while self.token.spells(keyword) {
            self.advance()?;
            let inputs = [node, operand(self)?];
            node = Node::Gate(self.gates.len());
            self.gates.push(Gate { operator, inputs });
        }
        Ok(node)
    }

    fn term(&mut self, scope: Scope) -> Result<Node> {
        // Before a colon, NOT is a label, as it is for CIRCL.
        if self.token.spells("not") && self.lexer.clone().next()?.1 != Token::Colon {
            let inner = self.enter(scope)?;
            return self.term(Scope {
                negated: !scope.negated,
                ..inner
            });
        }
        if self.token != Token::Open {
            return self.leaf(!scope.negated);
        }
        let open = self.offset;
        let inner = self.enter(scope)?;
        let node = self.any(inner)?;
        match self.token {
            Token::Close => self.advance().map(|()| node),
            Token::End => Err(self.lexer.invalid(open, "this '(' is never closed")),
            _ => Err(self.expected("'and', 'or' or ')'")),
        }
    }

    /// Steps over a `not` or an opening parenthesis.
    fn enter(&mut self, scope: Scope) -> Result<Scope> {
        if scope.depth == MAX_DEPTH {
            let cause = format!("parentheses and 'not' nest more than {MAX_DEPTH} deep");
            return Err(self
                .lexer
                .error(ErrorKind::LimitExceeded, self.offset, &cause));
        }
        self.advance()?;
        Ok(Scope {
            depth: scope.depth + 1,
            ..scope
        })
    }

    fn leaf(&mut self, positive: bool) -> Result<Node> {
        let start = self.offset;
        let label = self.name("a label")?;
        if label == BK_LABEL {
            return Err(self.lexer.invalid(start, "this label is reserved"));
        }
        if self.token != Token::Colon {
            return Err(self.expected("':' after the label"));
        }
        self.advance()?;
        let leaf = Leaf::new(label, self.name("a value")?, positive);
        self.weight += leaf.weight();
        if Formula::len_for_weight(self.weight) > MAX_FIELD_LEN {
            let cause = format!("the policy would take over {MAX_FIELD_LEN} bytes in a ciphertext");
            return Err(self.lexer.error(ErrorKind::LimitExceeded, start, &cause));
        }
        self.leaves.push(leaf);
        Ok(Node::Leaf(self.leaves.len() - 1))
    }

    fn name(&mut self, role: &str) -> Result<Vec<u8>> {
        let name = self
            .token
            .name()
            .ok_or_else(|| self.expected(role))?
            .to_vec();
        self.advance()?;
        Ok(name)
    }

    fn advance(&mut self) -> Result<()> {
        (self.offset, self.token) = self.lexer.next()?;
        Ok(())
    }

    fn expected(&self, what: &str) -> Error {
        let cause = format!("expected {what}, found {}", self.token.describe());
        self.lexer.invalid(self.offset, &cause)
    }
}
