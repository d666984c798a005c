//! Terms whose values can be worked out by hand.

use std::sync::Arc;

use gdc_ir::schema::{Register, Setting};
use gdc_ir::terms::{Bool, Effect, Int, List, Numbers, Sequence, Set, Typed, Var};
use gdc_ir::{Builder, Footprints, Kernel, NodeId, Op, Origin, Parts, Program, node};
use gdc_runtime::{Chance, Evaluator, Fault, Tracer, Value};

fn laid_out(builder: &Builder, term: &impl Typed) -> (Program, NodeId) {
    let (program, id) = builder.fragment(Arc::new(Setting::default()), term.term());
    program.verify().unwrap();
    (program, id)
}

fn value(term: impl Typed) -> Result<Value, Fault> {
    let (program, id) = laid_out(&Builder::default(), &term);
    Evaluator::new(&program, Chance::seeded(0), ()).evaluate(id)
}

fn pot() -> Int {
    node!(Op::Register(Register::POT), 0)
}

fn store_pot(number: i32) -> Effect {
    node!(Op::StoreRegister(Register::POT), 0, number)
}

#[test]
fn a_list_keeps_order_and_repeats_and_a_set_does_not() {
    let remainders = List::range(-1, 5).map(|number| number % 3).reversed();
    assert_eq!(
        value(remainders.clone()).unwrap().numbers(),
        [2, 1, 0, 2, 1, 0, -1]
    );
    assert_eq!(value(remainders.to_set()).unwrap().numbers(), [0, 1, 2]);
}

#[test]
fn a_flood_gives_the_nearest_first() {
    let reached = Set::single(1)
        .flood(|number| List::of([number * 3, number * 2]).filter(|next| next.below(10)));
    assert_eq!(value(reached).unwrap().numbers(), [1, 3, 2, 9, 6, 4, 8]);
}

#[test]
fn a_supposition_leaves_the_position_and_the_ambient_locals_as_they_were() {
    let ambient: Var<Int> = Var::ambient(0, "ambient");
    let changed = store_pot(7).before(ambient.set(20).before(pot() + ambient));
    assert_eq!(
        value(List::of([changed.supposed(), pot(), ambient.get()]))
            .unwrap()
            .numbers(),
        [27, 0, -1]
    );
    assert_eq!(
        value(List::of([changed.clone(), pot(), ambient.get()]))
            .unwrap()
            .numbers(),
        [27, 7, 20]
    );

    let writes = |term: &Int| {
        let (program, id) = laid_out(&Builder::default(), term);
        Footprints::of(&program)[id].writes
    };
    assert_eq!(
        [writes(&changed), writes(&changed.supposed())],
        [Parts::NUMBERS, Parts::empty()]
    );
}

#[test]
fn a_fault_has_the_innermost_origin() {
    let fault = value(((Int::from(1) / pot()).at(Origin(5)) + 1).at(Origin(4))).unwrap_err();
    assert_eq!(
        (fault.origin, fault.message.as_str()),
        (Some(Origin(5)), "this divides by zero")
    );
}

#[test]
fn endless_recursion_and_huge_lists_are_faults() {
    let mut builder = Builder::default();
    let function = builder.declare::<Bool>("liar");
    builder.define(function, !Bool::call(function));
    let (program, id) = laid_out(&builder, &Bool::call(function));
    let fault = Evaluator::new(&program, Chance::seeded(0), ())
        .evaluate(id)
        .unwrap_err();
    assert_eq!(fault.message, "this rule calls itself without end");
    assert!(
        value(List::upto(i32::MAX))
            .unwrap_err()
            .message
            .contains("a list of more than")
    );
}

#[test]
fn a_tracer_hears_only_of_what_is_evaluated() {
    struct Values(Vec<Value>);
    impl Tracer for Values {
        fn leave(&mut self, _: NodeId, value: &Value) {
            self.0.push(value.clone());
        }
    }
    let (program, id) = laid_out(&Builder::default(), &pot().is(3).pick(10, 20));
    let mut evaluator = Evaluator::new(&program, Chance::seeded(0), Values(Vec::new()));
    evaluator.evaluate(id).unwrap();
    let int = Value::Int;
    assert_eq!(
        evaluator.tracer.0,
        [int(0), int(0), int(3), Value::Bool(false), int(20), int(20)]
    );
}

#[test]
fn graph_kernels_tell_a_spider_from_a_caterpillar_and_a_cycle() {
    let shapes = |ends: &[i32]| {
        [
            Kernel::IsForest,
            Kernel::IsSpanningTree,
            Kernel::IsCaterpillar,
        ]
        .map(|shape| {
            let holds: Bool = node!(Op::Kernel(shape), 7, List::fixed(ends.iter().copied()));
            value(holds).unwrap().bool()
        })
    };
    assert_eq!(
        shapes(&[0, 1, 1, 2, 2, 3, 3, 4, 2, 5, 2, 6]),
        [true, true, true]
    );
    assert_eq!(
        shapes(&[0, 1, 1, 2, 0, 3, 3, 4, 0, 5, 5, 6]),
        [true, true, false]
    );
    assert_eq!(shapes(&[0, 1, 2, 3]), [true, false, false]);
    assert_eq!(shapes(&[0, 1, 1, 2, 2, 0]), [false, false, false]);
}

#[test]
fn a_node_of_the_wrong_type_does_not_verify() {
    let wrong: Int = node!(Op::Len, true);
    let (program, _) = Builder::default().fragment(Arc::new(Setting::default()), wrong.term());
    assert!(program.verify().unwrap_err().contains("Len"));
}
