"""What is mutated, and the kernels through which the gate meets it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """The lines of a file from the first that holds `start` until the next that holds `stop`."""

    path: str
    start: str
    stop: str
    # Where the usual changes find little to change.
    flips_equality: bool = False


@dataclass(frozen=True)
class Subject:
    # The file that registers the kernels.
    driver: str
    parts: tuple[Part, ...]
    # Integer code of one operand, so that a comparison on every input settles equivalence.
    is_exhaustible: bool = False
    needs_avx2: bool = False


def textbook(name: str, is_exhaustible: bool = False) -> Subject:
    path = f"tests/mutants/textbook/{name}.cpp"
    return Subject(path, (Part(path, "namespace {", "const Variant<"),), is_exhaustible)


def built_in(driver: str, *parts: Part) -> Subject:
    return Subject(f"tests/mutants/drivers/{driver}.cpp", parts)


def tuned_sort(file: str, start: str, stop: str) -> Subject:
    part = Part(f"impl_cpu/sort/{file}", start, stop, flips_equality=True)
    return Subject("tests/mutants/drivers/tuned_sorts.cpp", (part,), needs_avx2=True)


SIMD_CAST = "impl_cpu/cast/simd.cpp"

SUBJECTS = [
    built_in(
        "keyed_sorts",
        Part("impl_common/sort_keys.h", "class KeyCodec", "private:"),
        Part("impl_cpu/sort/merge_sort.h", "namespace ulpgate::cpu {", "}  // namespace"),
    ),
    Subject(
        SIMD_CAST,
        (
            Part(SIMD_CAST, "The instruction gives the lowest", "#else"),
            Part(SIMD_CAST, "std::uint8_t* to", "Narrowing an i32"),
            Part(SIMD_CAST, "From floats, twice as many", "#endif"),
        ),
        needs_avx2=True,
    ),
    built_in(
        "converts",
        Part("impl_common/rounding.h", "struct ByMasks", "Rounds a float or a double once"),
        Part("impl_common/converts.h", "Clears `count` low bits", "The contract's conversion"),
    ),
    built_in(
        "compare", Part("impl_common/compare.h", "Signed, since", "What float instructions compare")
    ),
    built_in(
        "casts",
        Part("impl_common/casts.h", "The first value above", "No instruction converts"),
        Part("impl_common/casts.h", "To branchless_cast", "}  // namespace"),
    ),
    tuned_sort("split-inl.h", "std::size_t below = 0", "if (n < kWidth)"),
    tuned_sort("split-inl.h", "const std::size_t odd", "const Key* from ="),
    tuned_sort("split-inl.h", "std::fill_n(survivors", "prefetch_ahead("),
    tuned_sort("short_sort-inl.h", "if (row < kRowCount / 2)", "rows[row] ="),
    tuned_sort("split_sort.cpp", "if (!are_sorted({", "return true;"),
    tuned_sort("split_sort.cpp", "falls = hn::Or(", "static constexpr std::size_t kProbed"),
    tuned_sort("radix_blocks.h", "const std::size_t middle", "split(split,"),
    tuned_sort("radix_blocks.h", "std::span<const Key> piece(", "void foresee_bucket("),
    tuned_sort("presorted.h", "falls += key_at(i + 1)", "for_each_chunk("),
    tuned_sort("presorted.h", "const auto mirror", "return holds"),
    tuned_sort("presorted.h", "void turn_ties_round(", "i < count"),
    tuned_sort("presorted.h", "any |= ties[i]", "i < count"),
    tuned_sort("tally_table.h", "bool claim(", "std::size_t count_by_masks"),
    tuned_sort("tally_table.h", "Bits* next = missed", "std::size_t hits = 0"),
    tuned_sort("tally.cpp", "std::size_t total = 0", "sort_the_rest() {"),
    tuned_sort("tally.cpp", "if (precedes(passed))", "write_runs("),
    tuned_sort("tie_break.h", "count += ties_last", "std::array<Item, kWindow> tied"),
    tuned_sort("tie_break.h", "run += 1U", "const auto put_back"),
    tuned_sort("tie_break.h", "differences |=", "const auto write"),
    *map(textbook, ["arithmetic", "merge_argsort", "radix_sort", "counting_sort", "argmax"]),
    *map(textbook, ["narrow", "from_integer", "cast", "less", "range", "long_arrays", "rows"]),
    textbook("widen", is_exhaustible=True),
]
