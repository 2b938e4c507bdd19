# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Exports a library as porthole::NAME.
function(porthole_install_library name)
  set_target_properties(porthole_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS porthole_${name} EXPORT porthole INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# The file finds the prefix from where it is, so an unpacked tarball works anywhere.
function(porthole_install_pkg_config name libraries)
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH include_folder ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/porthole.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(agent_libraries "-lporthole_agent -lporthole_protocol")
porthole_install_library(protocol)
porthole_install_library(agent)
porthole_install_pkg_config(porthole ${agent_libraries})
install(DIRECTORY agent/include/ TYPE INCLUDE)

if(TARGET porthole_lua)
  porthole_install_library(lua)
  porthole_install_pkg_config(porthole-lua "-lporthole_lua ${agent_libraries}")
  install(DIRECTORY agent/lua/include/ TYPE INCLUDE)
  # Lua looks in lib, whatever the system's own library folder is called.
  install(TARGETS porthole_lua_module DESTINATION lib/lua/5.4)
endif()

foreach(program IN ITEMS demovm porthole_cli)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()
# Laid out as in the source, so that the links between them hold.
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/porthole)
write_basic_package_version_file(porthole-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT porthole NAMESPACE porthole:: FILE porthole-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/porthole-config.cmake ${PROJECT_BINARY_DIR}/porthole-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Porthole authors")
set(CPACK_PACKAGE_DESCRIPTION "Headers and libraries to embed it, a Lua 5.4 module, a command that
records and analyses profiles, and a JavaScript VM that demonstrates it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
