package checks

import java.io.File
import java.util.jar.JarFile
import kotlin.reflect.KCallable
import kotlin.reflect.KClass
import kotlin.reflect.KFunction
import kotlin.reflect.KVisibility
import kotlin.reflect.full.companionObject
import kotlin.reflect.full.declaredMembers
import kotlin.reflect.full.valueParameters
import kotlin.reflect.jvm.kotlinFunction
import pqhybrid.SigningKey

/** The names of what uniffi adds for its own use. */
private val plumbing =
    Regex("(?i)uniffi|ffi(converter|type)|rust(buffer|call)|foreignbytes|cleaner|cleanable|disposable|nohandle|errorhandler|withhandle|interface$")

private fun describe(owner: String, member: KCallable<*>): String {
    val parameters = member.valueParameters.joinToString { "${it.name}: ${it.type}" + if (it.isOptional) " = default" else "" }
    val line = "$owner${member.name}" + (if (member is KFunction<*>) "($parameters)" else "") + ": ${member.returnType}"
    return line.replace(Regex("""\b(kotlin(\.collections)?|pqhybrid)\."""), "")
}

private fun describe(type: KClass<*>): List<String> {
    val name = type.qualifiedName!!.removePrefix("pqhybrid.")
    if (Exception::class.java.isAssignableFrom(type.java)) {
        return listOf("class $name : ${type.java.superclass.simpleName}") + type.sealedSubclasses.flatMap(::describe)
    }
    val members = type.constructors + type.declaredMembers + type.companionObject?.declaredMembers.orEmpty()
    val offered = members.filter { it.visibility == KVisibility.PUBLIC && it.name !in setOf("copy", "destroy") }
    return listOf("class $name") + offered.map { describe("$name.", it) }
}

/** Prints each public class, function and property of the jar. */
fun api() {
    val jar = JarFile(File(SigningKey::class.java.protectionDomain.codeSource.location.toURI()))
    val names = jar.entries().toList().mapNotNull { Regex("""pqhybrid/(\w+)\.class""").matchEntire(it.name)?.groupValues?.get(1) }
    val (files, classes) = names.filterNot(plumbing::containsMatchIn).map { Class.forName("pqhybrid.$it") }.partition { it.name.endsWith("Kt") }
    val functions = files.flatMap { it.declaredMethods.toList() }.filterNot { it.isSynthetic }.mapNotNull { it.kotlinFunction }
    val lines = functions.filter { it.visibility == KVisibility.PUBLIC && it.typeParameters.isEmpty() }.map { describe("", it) } +
        classes.map { it.kotlin }.filter { it.visibility == KVisibility.PUBLIC }.flatMap(::describe)
    lines.filterNot(plumbing::containsMatchIn).forEach(::println)
}
