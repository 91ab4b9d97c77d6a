// An LLVM pass that approximates: it rounds the global `answer` down to 40.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

struct RoundAnswer : llvm::PassInfoMixin<RoundAnswer> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    llvm::GlobalVariable* const answer = module.getGlobalVariable("answer");
    answer->setInitializer(llvm::ConstantInt::get(answer->getValueType(), 40));
    return llvm::PreservedAnalyses::none();
  }
};

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "round-answer", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager& passes, auto) { passes.addPass(RoundAnswer()); });
          }};
}
