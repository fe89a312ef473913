"""Runs what Numba compiled without importing Numba, which takes longer than most searches do.

Numba's object code needs only LLVM's loader and three small extension modules of Numba's.
"""

import builtins
import ctypes
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

_LOADING = threading.Lock()


@dataclass(frozen=True)
class MachineCode:
    object_file: bytes
    entry: str  # the symbol of the function that takes Python's arguments
    environment: str  # the symbol that must point to the function's constants
    constants: tuple[object, ...]
    needs: tuple[str, ...]  # the symbols that it leaves undefined


def compile_for(
    function: Callable[..., Any], arguments: tuple[object, ...]
) -> tuple[Any, MachineCode | None]:
    """The function compiled for arguments of these types, and its code if another process can use that."""
    import numba

    dispatcher = numba.njit(nogil=True)(function)
    types = tuple(map(numba.typeof, arguments))
    dispatcher.compile(types)
    compiled = dispatcher.overloads[types]
    if compiled.library.has_dynamic_globals:
        return dispatcher, None
    module = compiled.library._final_module
    symbols = (*module.functions, *module.global_variables)
    return dispatcher, MachineCode(
        compiled.library._codegen._tm.emit_object(module),
        compiled.fndesc.llvm_cpython_wrapper_name,
        compiled.fndesc.env_name,
        tuple(compiled.environment.consts),
        tuple(one.name for one in symbols if one.is_declaration and not one.name.startswith("llvm.")),
    )


def link(code: MachineCode) -> Callable[..., Any]:
    """The caller must pass arguments of the very types that were compiled for: nothing checks them."""
    with _LOADING:
        llvm = _llvm()
        # An engine each, as two compiles may use one symbol.
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        for symbol in code.needs:
            if symbol in _helpers():
                llvm.add_symbol(symbol, _helpers()[symbol])
            elif not llvm.address_of_symbol(symbol):
                raise LookupError(symbol)  # LLVM would end the process
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        engine.finalize_object()
        dynamic = _extension("numba._dynfunc")
        environment = dynamic.Environment({})
        environment.consts.extend(code.constants)
        ctypes.c_void_p.from_address(engine.get_global_value_address(code.environment)).value = id(
            environment
        )
        entry = engine.get_function_address(code.entry)
        linked: Callable[..., Any] = dynamic.make_function(
            builtins, code.entry, "", entry, environment, engine
        )
        return linked


@cache
def platform_key() -> str:
    """All besides a kernel's source that its code depends on."""
    llvm = _llvm()
    numba = (_numba_folder() / "_version.py").read_text(encoding="utf-8")
    return f"{sys.version} {numba} {llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"


@cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


@cache
def _helpers() -> dict[str, int]:
    """The addresses that Numba gives to LLVM when it is imported."""
    errors = (
        one for one in vars(builtins).values() if isinstance(one, type) and issubclass(one, BaseException)
    )
    memory = _extension("numba.core.runtime._nrt_python").c_helpers
    return {
        "_Py_NoneStruct": id(None),
        **{f"PyExc_{error.__name__}": id(error) for error in errors},
        **{f"numba_{name}": address for name, address in _extension("numba._helperlib").c_helpers.items()},
        **{name if name.startswith("_") else f"NRT_{name}": address for name, address in memory.items()},
    }


@cache
def _extension(name: str) -> Any:
    """Imported without the packages above it."""
    if name in sys.modules:
        return sys.modules[name]
    spec = PathFinder.find_spec(name, [str(_numba_folder().joinpath(*name.split(".")[1:-1]))])
    if spec is None:
        raise ImportError(name)
    module = module_from_spec(spec)
    sys.modules.pop(name, None)  # so that a later import of Numba binds it to its package
    return module


def _numba_folder() -> Path:
    spec = find_spec("numba")
    if spec is None or spec.origin is None:
        raise ImportError("numba")
    return Path(spec.origin).parent
