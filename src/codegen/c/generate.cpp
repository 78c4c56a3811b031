#include "codegen/c/generate.h"

#include "codegen/c/instructions.h"

namespace kzig::codegen::c {

bool supportsTarget(const Target& target) {
  return target.os == Os::linux && target.usizeBits() == 64 && target.endian() == Endian::little;
}

std::string generate(const air::Program& program, Pool& pool, const Options& options) {
  Unit unit = {program, pool, options};
  unit.symbols.declareExports();
  std::string code;
  for (const std::string& assembly : program.assembly)
    code += fmt::format("\nKZ_ASSEMBLY({});\n", stringLiteral(assembly));
  while (const Function* function = unit.symbols.nextToDefine())
    code += writeFunction(unit, *program.codeOf(*function));
  return fmt::format("/* Written by kzig for {}. */\n\n#include \"kzig.h\"\n\n{}{}{}", pool.target.triple(),
                     unit.types.definitions(), unit.symbols.text(), code);
}

}  // namespace kzig::codegen::c
