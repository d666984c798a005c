//! Writing one function: its blocks, its constants and its calls into Rust.

use std::cell::{RefCell, RefMut};

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, BlockArg, InstBuilder, SigRef, Signature, Type,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};
use smallvec::SmallVec;

use super::memory::VectorLayout;
use super::value::Value;
use crate::Machine;

pub(super) type Kept = Vec<Box<dyn Send + Sync>>;
pub(super) type Values<'t> = SmallVec<[Value<'t>; 2]>;

pub(super) struct Assembler<'t> {
    builder: RefCell<Option<FunctionBuilder<'t>>>,
    machine: ir::Value,
    pub(super) vectors: VectorLayout,
    signatures: RefCell<Vec<(Vec<Type>, SigRef)>>,
    kept: RefCell<Kept>,
}

impl<'t> Assembler<'t> {
    pub(super) fn new(mut builder: FunctionBuilder<'t>, vectors: VectorLayout) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let (machine, (signatures, kept)) = (builder.block_params(entry)[0], Default::default());
        Self {
            builder: RefCell::new(Some(builder)),
            machine,
            vectors,
            signatures,
            kept,
        }
    }

    /// Gives what must live as long as the code does.
    pub(super) fn finish(&self, target: TargetFrontendConfig) -> Kept {
        self.builder
            .take()
            .into_iter()
            .for_each(|builder| builder.finalize(target));
        self.kept.take()
    }

    pub(super) fn builder(&self) -> RefMut<'_, FunctionBuilder<'t>> {
        RefMut::map(self.builder.borrow_mut(), |builder| {
            builder.as_mut().expect("the function is not finished")
        })
    }

    pub(super) fn make(
        &'t self,
        write: impl FnOnce(FuncInstBuilder<'_, 't>) -> ir::Value,
    ) -> Value<'t> {
        Value {
            asm: self,
            raw: write(self.builder().ins()),
        }
    }

    pub(super) fn machine(&'t self) -> Value<'t> {
        Value {
            asm: self,
            raw: self.machine,
        }
    }

    pub(super) fn constant(&'t self, ty: Type, number: i64) -> Value<'t> {
        self.make(|ins| ins.iconst(ty, number & (u64::MAX >> (64 - ty.bits())) as i64))
    }

    pub(super) fn int(&'t self, number: i32) -> Value<'t> {
        self.constant(I32, number.into())
    }

    pub(super) fn word(&'t self, bits: u64) -> Value<'t> {
        self.constant(I64, bits as i64)
    }

    /// Of something that lives as long as the code does.
    pub(super) fn address<T>(&'t self, pointer: *const T) -> Value<'t> {
        self.word(pointer.expose_provenance() as u64)
    }

    /// Has some items live as long as the code does.
    pub(super) fn keep<T: Send + Sync + 'static>(&self, items: Vec<T>) -> *const T {
        let first = items.as_ptr();
        self.kept.borrow_mut().push(Box::new(items));
        first
    }

    pub(super) fn block(&self) -> Block {
        self.builder().create_block()
    }

    /// Goes on in a block that nothing more will lead to.
    pub(super) fn enter(&self, block: Block) {
        self.builder().seal_block(block);
        self.builder().switch_to_block(block);
    }

    pub(super) fn jump(&self, block: Block) {
        self.builder().ins().jump(block, &[]);
    }

    /// The first jump to a block gives it its parameters.
    pub(super) fn jump_with(&self, block: Block, values: &[Value]) {
        let known = self.builder().block_params(block).len();
        values[known..]
            .iter()
            .map(|value| value.ty())
            .for_each(|ty| _ = self.builder().append_block_param(block, ty));
        let args: SmallVec<[BlockArg; 2]> = values.iter().map(|value| value.raw.into()).collect();
        self.builder().ins().jump(block, &args);
    }

    /// Enters a block, and gives its parameters.
    pub(super) fn land(&'t self, block: Block) -> Values<'t> {
        self.enter(block);
        self.builder()
            .block_params(block)
            .iter()
            .map(|&raw| Value { asm: self, raw })
            .collect()
    }

    pub(super) fn branch(&self, condition: Value, [yes, no]: [Block; 2]) {
        self.builder().ins().brif(condition.raw, yes, &[], no, &[]);
    }

    /// Goes on only if a condition holds.
    pub(super) fn require(&self, condition: Value, otherwise: Block) {
        let rest = self.block();
        self.branch(condition, [rest, otherwise]);
        self.enter(rest);
    }

    pub(super) fn when(&self, condition: Value, body: impl FnOnce()) {
        let done = self.block();
        self.require(condition, done);
        body();
        self.jump(done);
        self.enter(done);
    }

    pub(super) fn rarely(&self, condition: Value, body: impl FnOnce()) {
        self.when(condition, || {
            self.chill();
            body();
        });
    }

    /// Has the present block be laid out of the way.
    pub(super) fn chill(&self) {
        let block = self.builder().current_block();
        block
            .into_iter()
            .for_each(|block| self.builder().set_cold_block(block));
    }

    /// `usual` may leave for the block that it is given, where `unusual` takes over.
    pub(super) fn unless(
        &'t self,
        usual: impl FnOnce(Block) -> Values<'t>,
        unusual: impl FnOnce() -> Values<'t>,
    ) -> Values<'t> {
        let (otherwise, done) = (self.block(), self.block());
        self.jump_with(done, &usual(otherwise));
        self.enter(otherwise);
        self.chill();
        self.jump_with(done, &unusual());
        self.land(done)
    }

    /// A loop. The body ends by leading to the first of its blocks, to go round again, or to the second.
    pub(super) fn repeat(&self, done: Block, body: impl FnOnce([Block; 2])) {
        let again = self.block();
        self.jump(again);
        self.builder().switch_to_block(again);
        body([again, done]);
        self.builder().seal_block(again);
        self.enter(done);
    }

    /// Calls an `extern "C"` function that gives an `i32`.
    pub(super) fn call(&'t self, function: Value<'t>, args: &[Value<'t>]) -> Value<'t> {
        let types: Vec<Type> = args.iter().map(|arg| arg.ty()).collect();
        let mut known = self.signatures.borrow_mut();
        let signature = known
            .iter()
            .find(|known| known.0 == types)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let call_conv = self.builder().func.signature.call_conv;
                let params = types.iter().copied().map(AbiParam::new);
                let new = self.builder().import_signature(Signature {
                    params: params.collect(),
                    returns: vec![AbiParam::new(I32)],
                    call_conv,
                });
                known.push((types, new));
                new
            });
        let args: SmallVec<[ir::Value; 6]> = args.iter().map(|arg| arg.raw).collect();
        let call = self
            .builder()
            .ins()
            .call_indirect(signature, function.raw, &args);
        Value {
            asm: self,
            raw: self.builder().inst_results(call)[0],
        }
    }

    /// Calls a closure with the machine and up to four numbers.
    pub(super) fn rust<const N: usize, R: Returned, F>(
        &'t self,
        args: [Value<'t>; N],
        run: F,
    ) -> Value<'t>
    where
        F: Fn(&mut Machine<'_>, [i32; N]) -> R + Send + Sync + 'static,
    {
        macro_rules! entry {
            ($($arg:ident)*) => {{
                extern "C" fn entry<const N: usize, R: Returned, F: Fn(&mut Machine<'_>, [i32; N]) -> R>(
                    m: &mut Machine, run: &F, $($arg: i32),*
                ) -> i32 {
                    let given: &[i32] = &[$($arg),*];
                    run(m, std::array::from_fn(|index| given[index])).number()
                }
                entry::<N, R, F> as *const ()
            }};
        }
        let entry = match N {
            0 => entry!(),
            1 => entry!(a),
            2 => entry!(a b),
            3 => entry!(a b c),
            _ => entry!(a b c d),
        };
        let all: Values = [self.machine(), self.address(self.keep(vec![run]))]
            .into_iter()
            .chain(args)
            .collect();
        self.call(self.address(entry), &all)
    }

    /// The same, for up to eight numbers. Those that are not given are 0.
    pub(super) fn rust_with_many<R: Returned, F>(&'t self, args: &[Value<'t>], run: F) -> Value<'t>
    where
        F: Fn(&mut Machine<'_>, &[i32; 8]) -> R + Send + Sync + 'static,
    {
        let room = self.room(size_of::<[i32; 8]>());
        (0..8).for_each(|index| {
            room.at(4 * index)
                .set(args.get(index).copied().unwrap_or_else(|| self.int(0)))
        });
        self.rust_with(room.address(), run)
    }

    /// Calls a closure with the machine and what is at an address.
    pub(super) fn rust_with<T, R: Returned, F>(&'t self, address: Value<'t>, run: F) -> Value<'t>
    where
        F: Fn(&mut Machine<'_>, &T) -> R + Send + Sync + 'static,
    {
        extern "C" fn entry<T, R: Returned, F: Fn(&mut Machine<'_>, &T) -> R>(
            m: &mut Machine,
            run: &F,
            given: &T,
        ) -> i32 {
            run(m, given).number()
        }
        let entry = self.address(entry::<T, R, F> as *const ());
        self.call(
            entry,
            &[self.machine(), self.address(self.keep(vec![run])), address],
        )
    }
}

pub(super) trait Returned {
    fn number(self) -> i32;
}

impl Returned for i32 {
    fn number(self) -> i32 {
        self
    }
}

impl Returned for bool {
    fn number(self) -> i32 {
        self.into()
    }
}

impl Returned for () {
    fn number(self) -> i32 {
        0
    }
}
