# Compiles each library of generated code as one file, since most of the time goes to reading the same headers.
function(unify_generated_code)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_(typesupport_[a-z_]*c(pp)?|generator_py)$")
  list(FILTER targets EXCLUDE REGEX introspection_cpp) # its templates depend on their order
  set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 COMPILE_FLAGS -w)
endfunction()
cmake_language(DEFER CALL unify_generated_code)
