"""How each test framework marks a test, and how each library words an assertion."""

from typing import NamedTuple


class Framework(NamedTuple):
    namespace: str
    of_class: str
    test: str
    skipped: str


FRAMEWORKS = {
    "xunit": Framework("Xunit", "", "[Fact]", "[Fact(Skip = {reason})]"),
    "nunit": Framework("NUnit.Framework", "[TestFixture]", "[Test]", "[Test, Ignore({reason})]"),
    "mstest": Framework(
        "Microsoft.VisualStudio.TestTools.UnitTesting", "[TestClass]", "[TestMethod]", "[TestMethod, Ignore({reason})]"
    ),
}
MOCKS = {"Moq": "Mock.Of<{}>()", "NSubstitute": "Substitute.For<{}>()", "FakeItEasy": "A.Fake<{}>()"}


class Dialect(NamedTuple):
    """Those for errors give the error that was thrown."""

    equal: str
    close: str
    null: str
    true: str
    false: str
    empty: str
    same_items: str
    starts: str
    throws: str
    throws_later: str
    throws_nothing: str
    namespace: str = ""
    error: str = "{}"
    """The error, from what `throws` gives."""


_MSTEST = Dialect(
    equal="Assert.AreEqual({expected}, {actual})",
    close="Assert.AreEqual({expected}, {actual}, {tolerance})",
    null="Assert.IsNull({actual})",
    true="Assert.IsTrue({actual})",
    false="Assert.IsFalse({actual})",
    empty="Assert.IsFalse({actual}.Any())",
    same_items="CollectionAssert.AreEqual({expected}, {actual})",
    starts="StringAssert.StartsWith({actual}, {expected})",
    throws="Assert.ThrowsExactly<{error}>({action})",
    throws_later="await Assert.ThrowsExactlyAsync<{error}>({action})",
    throws_nothing="",
)
_FLUENT = Dialect(
    equal="{actual}.Should().Be({expected})",
    close="{actual}.Should().BeApproximately({expected}, {tolerance})",
    null="{actual}.Should().BeNull()",
    true="{actual}.Should().BeTrue()",
    false="{actual}.Should().BeFalse()",
    empty="{actual}.Should().BeEmpty()",
    same_items="{actual}.Should().Equal({expected})",
    starts="{actual}.Should().StartWith({expected})",
    throws="FluentActions.Invoking({action}).Should().ThrowExactly<{error}>()",
    throws_later="await FluentActions.Awaiting({action}).Should().ThrowExactlyAsync<{error}>()",
    throws_nothing="FluentActions.Invoking({action}).Should().NotThrow()",
    namespace="FluentAssertions",
    error="{}.Which",
)
DIALECTS = {
    "xunit": Dialect(
        equal="Assert.Equal({expected}, {actual})",
        close="Assert.InRange({actual} - {expected}, -{tolerance}, {tolerance})",
        null="Assert.Null({actual})",
        true="Assert.True({actual})",
        false="Assert.False({actual})",
        empty="Assert.Empty({actual})",
        same_items="Assert.Equal({expected}, {actual})",
        starts="Assert.StartsWith({expected}, {actual})",
        throws="Assert.Throws<{error}>({action})",
        throws_later="await Assert.ThrowsAsync<{error}>({action})",
        throws_nothing="Assert.Null(Record.Exception({action}))",
    ),
    "nunit": Dialect(
        equal="Assert.That({actual}, Is.EqualTo({expected}))",
        close="Assert.That({actual}, Is.EqualTo({expected}).Within({tolerance}))",
        null="Assert.That({actual}, Is.Null)",
        true="Assert.That({actual}, Is.True)",
        false="Assert.That({actual}, Is.False)",
        empty="Assert.That({actual}, Is.Empty)",
        same_items="Assert.That({actual}, Is.EqualTo({expected}))",
        starts="Assert.That({actual}, Does.StartWith({expected}))",
        throws="Assert.Throws<{error}>({action})",
        throws_later="Assert.ThrowsAsync<{error}>({action})",
        throws_nothing="Assert.DoesNotThrow({action})",
    ),
    "mstest": _MSTEST,
    "mstest 2": _MSTEST._replace(
        throws="Assert.ThrowsException<{error}>({action})",
        throws_later="await Assert.ThrowsExceptionAsync<{error}>({action})",
    ),
    "FluentAssertions": _FLUENT,
    "AwesomeAssertions": _FLUENT._replace(namespace="AwesomeAssertions"),
    "Shouldly": Dialect(
        equal="{actual}.ShouldBe({expected})",
        close="{actual}.ShouldBe({expected}, {tolerance})",
        null="{actual}.ShouldBeNull()",
        true="{actual}.ShouldBe(true)",
        false="{actual}.ShouldBe(false)",
        empty="{actual}.ShouldBeEmpty()",
        same_items="{actual}.ShouldBe({expected})",
        starts="{actual}.ShouldStartWith({expected})",
        throws="Should.Throw<{error}>({action})",
        throws_later="await Should.ThrowAsync<{error}>({action})",
        throws_nothing="Should.NotThrow({action})",
        namespace="Shouldly",
    ),
}
