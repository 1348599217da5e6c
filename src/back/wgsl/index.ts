import { SHADER_OPTIMIZER } from '../../shader/optimizer.ts';
import { wgslBackEnd } from './back-end.ts';

export const WGSL = wgslBackEnd(SHADER_OPTIMIZER);
