use super::*;

#[test]
fn labelled_pairs_are_told_apart() {
    let mut wrong = Vec::new();
    for line in include_str!("pairs.txt").lines().skip(1) {
        let marks = [
            (" = ", Relation::Same),
            (" > ", Relation::Same),
            (" ! ", Relation::Opposite),
            (" / ", Relation::Unrelated),
        ];
        let (mark, expected) = marks
            .into_iter()
            .find(|(mark, _)| line.contains(mark))
            .expect("a mark");
        let (first, second) = line.split_once(mark).expect("two rules");
        let (first, second) = (Meaning::of(first), Meaning::of(second));
        let mut answers = vec![first.covers(&second)];
        if mark != " > " {
            answers.extend([
                second.covers(&first),
                first.compare(&second),
                second.compare(&first),
            ]);
        }
        if answers.iter().any(|answer| answer.relation != expected) {
            let answers: Vec<_> = answers
                .iter()
                .map(|answer| format!("{:?} {:.2}", answer.relation, answer.score))
                .collect();
            wrong.push(format!("{line}: {answers:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn prose_covers_a_card_whose_moment_it_leaves_out() {
    let card = Meaning::of_card(
        "Use pnpm",
        "I am about to run a package manager.",
        "Use pnpm.",
    );
    assert_eq!(
        Meaning::of("We use pnpm, never npm.")
            .covers(&card)
            .relation,
        Relation::Same
    );
    assert_eq!(
        Meaning::of("Use yarn.").covers(&card).relation,
        Relation::Opposite
    );
}

#[test]
fn cards_with_one_action_differ_by_their_moment() {
    let card = |when| Meaning::of_card("Run the tests", when, "Run the tests.");
    let relation = |first, second| card(first).compare(&card(second)).relation;
    assert_eq!(
        relation("I finish a task.", "I am done with the work."),
        Relation::Same
    );
    assert_eq!(
        relation("I finish a task.", "I upgrade a dependency."),
        Relation::Unrelated
    );
}

#[test]
fn only_the_start_of_an_endless_rule_is_read() {
    let endless = format!(
        "{} Never force push.",
        "Be kind. ".repeat(tokens::MOST_TOKENS)
    );
    let meaning = Meaning::of(&endless);
    assert!(meaning.parts.len() <= MOST_PARTS);
    assert_eq!(
        meaning.covers(&Meaning::of("Never force push")).relation,
        Relation::Unrelated
    );
    assert_eq!(
        Meaning::of("").compare(&Meaning::of("")).relation,
        Relation::Unrelated
    );
}
