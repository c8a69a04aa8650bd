# Records a link for netlab where ping cannot: Windows' own sends only once a second.
# Usage: powershell -ExecutionPolicy Bypass -File scripts\ping.ps1 HOST [SECONDS] > link.csv
param([Parameter(Mandatory)][string]$Target, [ValidateRange(1, 3600)][int]$Seconds = 120)
$ErrorActionPreference = 'Stop'

$timeoutMs = 2000
$address = [Net.Dns]::GetHostAddresses($Target)[0]
$inFlight = [Collections.Queue]::new()
$clock = [Diagnostics.Stopwatch]::StartNew()

'send_ms,delay_ms'
do {
    if ($clock.Elapsed.TotalSeconds -lt $Seconds) {
        $ping = [Net.NetworkInformation.Ping]::new()
        $sent = $clock.ElapsedMilliseconds
        # With no route, as in an outage, the send itself throws. That is a loss too.
        try { $task = $ping.SendPingAsync($address, $timeoutMs) }
        catch { $task = [Threading.Tasks.Task]::FromException($_.Exception) }
        $inFlight.Enqueue(@{ Ping = $ping; Sent = $sent; Task = $task })
    }
    [Threading.Thread]::Sleep(10)
    while ($inFlight.Count -gt 0 -and $inFlight.Peek().Task.IsCompleted) {
        $request = $inFlight.Dequeue()
        $answered = -not $request.Task.IsFaulted -and $request.Task.Result.Status -eq 'Success'
        '{0},{1}' -f $request.Sent, $(if ($answered) { $request.Task.Result.RoundtripTime })
        $request.Ping.Dispose()
    }
} while ($inFlight.Count -gt 0 -or $clock.Elapsed.TotalSeconds -lt $Seconds)
