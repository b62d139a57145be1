"""How C# code takes risks with security or with concurrency."""

from whichtests.languages.vocabulary import names, prefixes
from whichtests.model.behaviours.hazards import Hazards

HAZARDS = Hazards(
    requests=prefixes("""
        Request.Query Request.Form Request.Headers Request.Cookies Request.Body Request.RouteValues this.Request
        request.Query request.Form request.Headers context.Request ctx.Request httpContext.Request HttpContext.Request
    """),
    path_cleaners=names("GetFileName GetFileNameWithoutExtension GetExtension"),
    raw_markup=names("Raw HtmlString MarkupString"),
    loaders=prefixes("BinaryFormatter.Deserialize SoapFormatter.Deserialize NetDataContractSerializer.Deserialize"),
    token_readers=prefixes("JwtSecurityTokenHandler.ValidateToken JsonWebTokenHandler.ValidateTokenAsync"),
    token_writers=prefixes("JwtSecurityTokenHandler.WriteToken JsonWebTokenHandler.CreateToken"),
    blind_readers=prefixes("JwtSecurityTokenHandler.ReadJwtToken JsonWebTokenHandler.ReadJsonWebToken"),
    guessable=prefixes("Random"),
    fast_hashes=prefixes("MD5 SHA1 SHA256 SHA512"),
    unsafe_options={("RequireSignedTokens", False): "signature"},
    blocking=prefixes("Thread.Sleep Task.WaitAll Task.WaitAny Task.Wait SemaphoreSlim.Wait"),
    spawners=names("Run StartNew"),
    joiners=prefixes("Task.WhenAll"),
    settlers=(),
    timers={"Timer": 2},
    repeaters=names("Timer"),
    timer_stoppers=names("Dispose DisposeAsync Change Stop"),
    deadlines=prefixes("CancellationTokenSource.CancelAfter Task.WaitAsync"),
    plain_locks=prefixes("SemaphoreSlim"),
    ignore_results=names("ForEach For"),
    starts_when_called=True,
)
