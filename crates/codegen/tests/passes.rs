//! Each pass before and after, on a rule that has something for it to do and something that it must leave.

use std::sync::Arc;

use gdc_codegen::PASSES;
use gdc_ir::schema::{Register, Setting};
use gdc_ir::terms::{Body, Bool, Effect, Int, List, Numbers, Sequence, Typed, Var, nothing, seq};
use gdc_ir::{Builder, Entries, Op, Program, node};
use gdc_runtime::{Chance, Evaluator};

const SITE: Var<Int> = Var::ambient(0, "site");
const LEAKED: Var<Int> = Var::ambient(1, "leaked");

fn pot() -> Int {
    node!(Op::Register(Register::POT), 0)
}

/// Appends a digit to the pot, so that it tells what was written and in what order.
fn write(digit: impl Into<Int>) -> Effect {
    node!(Op::StoreRegister(Register::POT), 0, pot() * 10 + digit)
}

fn check(name: &str, builder: &Builder, start: Effect, written: i32) {
    let before = builder.finish(Arc::new(Setting::default()), &Entries { start, moves: nothing(), play: nothing() });
    let after = (PASSES.iter().find(|pass| pass.name == name).unwrap().run)(&before);
    let [before, after] = [before, after].map(|program: Program| {
        program.verify().unwrap();
        let mut evaluator = Evaluator::new(&program, Chance::seeded(0), ());
        evaluator.start().unwrap();
        assert_eq!(evaluator.state.register(Register::POT), written);
        program.print(&|_| String::new()).replace("moves:\n  nothing\n\nplay:\n  nothing\n", "")
    });
    insta::with_settings!({ snapshot_path => "../../../snapshots/passes", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, format!("BEFORE\n{}\n\nAFTER\n{}", before.trim_end(), after.trim_end()));
    });
}

#[test]
fn inline_stops_at_recursion() {
    let mut builder = Builder::default();
    let (count_down, seven) = (builder.declare::<Effect>("count-down"), builder.function("seven", write(7)));
    let rest = SITE.with(SITE.get() - 1, Effect::call(count_down));
    builder.define(count_down, seq([write(SITE), rest]).only_if(SITE.get().above(0)));
    check("inline", &builder, seq([Effect::call(seven), SITE.with(2, Effect::call(count_down))]), 721);
}

#[test]
fn propagate_leaves_what_is_set_or_bound_again() {
    let copied = SITE.get().bind(|copy| write(copy));
    let kept = SITE.get().bind(|copy| SITE.with(9, write(copy)));
    let leaked = LEAKED.with(3, seq([LEAKED.set(4), write(LEAKED)]));
    let start = seq([SITE.with(1, write(SITE)), List::fixed([2]).each_as(SITE, seq([copied, kept])), leaked]);
    check("propagate", &Builder::default(), start, 1224);
}

#[test]
fn fold_leaves_a_fault_for_play() {
    let sum = List::range(1, 3).map(|number| number * 2).sum() - 7;
    let start = seq([write(sum), write(Int::from(1) / 0).only_if(pot().is(0))]);
    check("fold", &Builder::default(), start, 5);
}

#[test]
fn bounds_knows_the_items_of_a_loop_but_not_of_a_flood() {
    let looped = List::fixed([1, 4]).each(|number| write(number).only_if(number.within(0, 9) & number.is_not(4)));
    let flood = List::fixed([2]).flood(|number| number.below(4).choose(List::of([number + 1]), List::empty()));
    check("bounds", &Builder::default(), seq([looped, write(flood.len())]), 13);
}

#[test]
fn simplify_keeps_what_comes_before_a_constant_that_decides() {
    let (noisy, yes) = (write(2).before(Bool::from(true)), Bool::from(true));
    let never: Bool = node!(Op::All, &yes, noisy, false, pot().is(0));
    let start =
        seq([node!(Op::If, yes, write(1), write(9)), write(9).only_if(never), write(3).only_if(!pot().below(0))]);
    check("simplify", &Builder::default(), start, 123);
}

#[test]
fn prune_keeps_what_has_an_effect() {
    let idle = seq([SITE.with(pot() + 1, write(1)), nothing::<Effect>().only_if(pot().is(1))]);
    let noisy = SITE.with(write(2).before(pot()), LEAKED.with(0, LEAKED.set(9)));
    check("prune", &Builder::default(), seq([idle, noisy, write(LEAKED.get() + 4)]), 123);
}
