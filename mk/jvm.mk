# The jar for Kotlin and Java. It is no part of `make build`, which needs no JDK.

MVN ?= mvn
JVM_WORK := $(TARGET)/jvm
JVM_LIBRARY := $(OUT)/libpqhybrid_jvm.so
# Where JNA looks inside a jar.
JVM_NATIVE := $(JVM_WORK)/resources/linux-$(subst _,-,$(shell uname -m))
JVM_BINDGEN := --manifest-path bindings/kotlin/bindgen/Cargo.toml

.PHONY: jar test-jvm lint-jvm
test: test-jvm
lint: lint-jvm

jar:
	$(CARGO_BUILD) -p pqhybrid-kotlin
	rm -rf $(JVM_WORK)
	$(CARGO) run --locked $(JVM_BINDGEN) -- $(JVM_LIBRARY) bindings/kotlin/bindgen/config.toml $(JVM_WORK)/kotlin
	install -D -s -m 644 -t $(JVM_NATIVE) $(JVM_LIBRARY)
	$(if $(wildcard LICENSE-* THIRD-PARTY*),install -D -m 644 -t $(JVM_WORK)/resources/META-INF $(wildcard LICENSE-* THIRD-PARTY*))
	$(MVN) --batch-mode --quiet --file bindings/kotlin/pom.xml -Dwork=$(JVM_WORK) package
	install -D -m 644 -t "$(DIST)" $(JVM_WORK)/build/pqhybrid-$(VERSION).jar

# The native half alone. The tests of the jar itself are slow ones.
test-jvm:
	$(CARGO) test --locked -p pqhybrid-kotlin

lint-jvm:
	$(CARGO) fmt --check $(JVM_BINDGEN)
