//! The text of policies.

use super::chain;
use crate::ErrorKind;
use crate::abe::formula::{Formula, Leaf};
use crate::abe::wire::Writer;
use crate::abe::{MAX_POLICY_LEN, Policy, printer};
use crate::testing::Seeded;

fn encoded(policy: &Policy) -> Vec<u8> {
    let mut writer = Writer::new(policy.formula().encoded_len());
    policy.formula().write(&mut writer);
    writer.finish()
}

fn assert_prints_faithfully(policy: &Policy) {
    let again = Policy::parse(&policy.to_string()).unwrap();
    assert_eq!(encoded(&again), encoded(policy), "{policy}");
}

#[test]
fn reads_what_operators_type() {
    for (text, printed) in [
        ("region: eu-west-1", "region:eu-west-1"),
        ("a:1 AND NOT b:2 Or c:3", "((a:1 and not b:2) or c:3)"),
        ("NOT (a:1)", "not a:1"),
        ("NOT NOT: NOT", "not NOT:NOT"),
        ("state: OR OR AND: 1", "(state:OR or AND:1)"),
        (r#""team name": "R&D""#, r#""team name":"R&D""#),
        (
            r#"a: "and" or a: "" or a: "-1""#,
            r#"((a:"and" or a:"") or a:"-1")"#,
        ),
        (r#"a: "say \"hi\" \\ it's""#, r#"a:"say \"hi\" \\ it's""#),
        ("a: \"Île-de-France\"", "a:\"Île-de-France\""),
        ("a: \"\x1b[2J\n\u{202e}\"", r#"a:"\x1b[2J\x0a\xe2\x80\xae""#),
        (r#"a: "\xFF\x41""#, r#"a:"\xffA""#),
        ("\u{feff}a: 1\r\n\r\nand b: 2\r\n", "(a:1 and b:2)"),
    ] {
        let policy = Policy::parse(text).unwrap();
        assert_eq!(policy.to_string(), printed);
        assert_prints_faithfully(&policy);
    }
}

#[test]
fn errors_give_the_column_and_the_cause() {
    for (text, message) in [
        (
            "region: eu) and tier: prod",
            "column 11: this ')' has no matching '('",
        ),
        ("a:1 and (b:2", "column 9: this '(' is never closed"),
        (
            "",
            "column 1: expected a label, found the end of the policy",
        ),
        (
            "a: not",
            "column 4: expected a value, found the keyword 'not'",
        ),
        (
            "a: NOT b",
            "column 8: expected 'and', 'or' or the end of the policy, found \"b\"",
        ),
        (
            "(a:1 b:2)",
            "column 6: expected 'and', 'or' or ')', found \"b\"",
        ),
        ("a 1", "column 3: expected ':' after the label, found \"1\""),
        (
            "a:\"é\" & b",
            "column 7: unexpected '&'; a name that holds it needs double quotes",
        ),
        (
            "a:1 or\r\n  b:\"2",
            "line 2, column 5: this quote is never closed",
        ),
        ("a:1\0 or b:2", "column 4: unexpected '\\0'"),
        (r#"a:"\n""#, "column 4: unknown escape"),
        (r#"a:"\x+1""#, "column 4: unknown escape"),
        (
            "internal-boneh-katz-transform-attribute: 1",
            "column 1: this label is reserved",
        ),
    ] {
        let error = Policy::parse(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPolicy);
        assert!(error.to_string().starts_with(message), "{text}: {error}");
    }
}

#[test]
fn any_name_prints_safely_and_parses_again() {
    let mut random = Seeded::new(b"names");
    let alphabet = b"an.d-\"\\x0: ()\n\x1b\x7f\xc2\x9b\xc3\xa9\xff";
    for _ in 0..2000 {
        let [label, text] = [(); 2].map(|()| {
            let len = random.below(5);
            (0..len)
                .map(|_| alphabet[random.below(alphabet.len())])
                .collect::<Vec<_>>()
        });
        let formula = Formula::new(vec![Leaf::new(label.clone(), text.clone(), true)], vec![]);
        let printed = printer::print(&formula).unwrap();
        assert!(!printed.contains(char::is_control), "{printed:?}");
        let policy = Policy::parse(&printed).unwrap();
        let [leaf] = &policy.formula().leaves[..] else {
            panic!("{printed}")
        };
        assert_eq!((&leaf.label, &leaf.text), (&label, &text));
    }
}

/// Random runs of tokens: whatever is accepted must have kept every condition.
#[test]
fn no_accepted_text_loses_a_condition() {
    let mut random = Seeded::new(b"tokens");
    let tokens = [
        "a:1", "b:2", "a:1", "and", "OR", "not", "NOT", "(", ")", "c", ":",
    ];
    let mut accepted = 0;
    for _ in 0..50_000 {
        let words: Vec<_> = (0..=random.below(7))
            .map(|_| tokens[random.below(tokens.len())])
            .collect();
        let text = words.join(" ");
        if let Ok(policy) = Policy::parse(&text) {
            assert_eq!(
                policy.formula().leaves.len(),
                text.matches(':').count(),
                "{text}"
            );
            assert_prints_faithfully(&policy);
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn long_chains_print_with_fewer_parentheses() {
    assert!(
        Policy::parse(&chain("or", 64))
            .unwrap()
            .to_string()
            .starts_with(&"(".repeat(63))
    );
    for leaves in [65, 1200] {
        let text = chain("and", leaves);
        assert_eq!(Policy::parse(&text).unwrap().to_string(), text);
    }
    let mixed = format!(
        "(x:1 or y:1) and (x:2 and not y:2) and {} or z:1 and z:2",
        chain("and", 70)
    );
    assert_eq!(Policy::parse(&mixed).unwrap().to_string(), mixed);
    assert_prints_faithfully(&Policy::parse(&format!("not ({mixed})")).unwrap());
}

#[test]
fn limits() {
    let nested = |opener: &str, depth| format!("{}a:1{}", opener.repeat(depth), ")".repeat(depth));
    let value = |len| format!("a:{}", "v".repeat(len));
    let longest = value(65535 - 48);
    for text in [
        nested("(", 63),
        nested("b:1 or (", 63),
        "not ".repeat(63) + "a:1",
        longest,
    ] {
        assert_prints_faithfully(&Policy::parse(&text).unwrap());
    }
    for text in [
        nested("(", 64),
        nested("not (", 32),
        "(".repeat(MAX_POLICY_LEN),
        "not ".repeat(64) + "a:1",
        value(65535 - 47),
        chain("or", 50_000),
        format!("a:1{}", " ".repeat(MAX_POLICY_LEN)),
    ] {
        assert_eq!(
            Policy::parse(&text).unwrap_err().kind(),
            ErrorKind::LimitExceeded
        );
    }
}
